from playwright.sync_api import expect

from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import clinic, events, sites
from tests.builders import recording

# A figure takes its final width, and listens for clicks, only a moment after it is first drawn.
SETTLED = """() => {
    const plot = document.querySelector('#site-map .js-plotly-plot');
    return plot?._ev?.listenerCount('plotly_click') && Math.abs(plot._fullLayout.width - plot.clientWidth) < 2;
}"""


def test_marking_sites_recording_events_and_changing_the_settings(study, add, dashboard):
    add({"P1_1_L.csv": recording(1), "people.csv": "participant,ulcer_history\nP1,no\n"})
    page = dashboard(study)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/participants/history?person={member_called(study, 'P1').handle}")
    page.wait_for_function(SETTLED)
    left = page.locator("#site-map .js-fill").first.bounding_box()
    spot = (left["x"] + 0.85 * left["width"], left["y"] + 0.39 * left["height"])
    page.mouse.move(*spot)
    expect(page.locator("#site-map .hovertext")).to_have_text("Left MTH1")
    page.mouse.click(*spot)
    expect(page.get_by_text("Watch the left first metatarsal head (MTH1).")).to_be_visible()

    page.get_by_text("□ Callus").click()
    page.get_by_label("Or choose the foot").select_option("right")
    page.get_by_label("and the region").select_option("Heel")
    page.get_by_role("button", name="Mark", exact=True).press("Enter")
    expect(page.get_by_text("Watch the left first metatarsal head (MTH1) and right heel.")).to_be_visible()
    assert [site.kind for site in sites.of_participant(study, "p1")] == ["ulcer", "callus"]

    page.get_by_text("Ulcer", exact=True).click()
    page.get_by_label("Foot", exact=True).select_option("left")
    page.get_by_label("Region", exact=True).select_option("Hallux")
    for typed, refusal in (("2023-13-01", "is not a date"), ("2999", "in the future")):
        page.get_by_label("Date", exact=True).fill(typed)
        page.get_by_role("button", name="Record").click()
        expect(page.locator("#problem")).to_contain_text(refusal)
    page.get_by_label("Date", exact=True).fill("3.4.2021")
    page.get_by_role("button", name="Record").click()
    expect(page.get_by_text("3 Apr 2021: ulcer, left hallux")).to_be_visible()
    page.get_by_role("button", name="Delete").last.click()
    expect(page.get_by_text("No ulcer, amputation or review is recorded.")).to_be_visible()
    assert events.by_participant(study) == {}

    page.get_by_role("link", name="Feet").click()
    expect(page.get_by_text("Ulcer history: left MTH1")).to_be_visible()
    expect(page.get_by_text("◇ marks a previous ulcer: left MTH1.")).to_be_visible()

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Limit (kPa)").fill("180,5")
    page.get_by_label("This study follows patients").check()
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("A site is relieved under 180.5 kPa")).to_be_visible()
    assert clinic.settings(study).follows_patients
