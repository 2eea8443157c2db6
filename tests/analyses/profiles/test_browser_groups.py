from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection
from tests.analyses.profiles.test_side_by_side import FOREFOOT, HEEL, planted_files
from tests.web.test_browser import downloaded


def test_staff_choose_the_volunteers_and_release_follows_the_analysis(dashboard, study, add):
    add(planted_files({"A": [HEEL] * 3, "B": [HEEL, FOREFOOT] * 2}))
    result_id = running.run(study, PROFILES, ProfileRequest(Selection(groups=("B",))), review=False)
    page = dashboard(study)
    page.goto("/participants")
    page.select_option("#volunteers", label="A")
    page.locator("#save-volunteers").click()
    expect(page.locator("#volunteers-now")).to_contain_text("“A” serves as the volunteers, as staff chose")

    page.goto(f"/profiles/release?analysis={result_id}")
    expect(page.locator(".finding")).to_contain_text("In 8 feet of 4 people")
    expect(page.locator("main")).not_to_contain_text("Out of date")
    means = downloaded(page, page.get_by_role("link", name="Means as CSV"))
    assert {line[0] for line in means[1:]} == {"B"}
