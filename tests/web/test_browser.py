import csv
import re
from pathlib import Path

from playwright.sync_api import expect

from plantar_dash.study import jobs
from tests.builders import recording
from tests.pipeline.test_importing import archive


def go_to(page, name):
    page.locator("aside nav").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)


def upload(page, files):
    payload = [
        {"name": n, "mimeType": "text/csv", "buffer": c.encode() if isinstance(c, str) else c} for n, c in files.items()
    ]
    page.set_input_files("#files-input", payload)


def click_point(page, point):
    """Plotly takes a click only on a point that it has seen the pointer over, and looks every 50 ms."""
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for _ in range(100):
        page.mouse.move(x - 1, y)
        page.mouse.move(x, y)
        if point.evaluate("p => p.closest('.js-plotly-plot')._hoverdata?.length"):
            break
    page.mouse.click(x, y)


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return list(csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))


def test_a_real_cohort_goes_from_a_folder_to_profiles(dashboard, study, gaitpdb):
    page = dashboard(study)
    page.get_by_role("link", name="Upload recordings").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(gaitpdb / "recordings")
    expect(page.get_by_text("113 files: 113 imported")).to_be_visible(timeout=120_000)
    page.set_input_files("#files-input", gaitpdb / "demographics.txt")
    expect(page.get_by_text("166 participants")).to_be_visible()

    go_to(page, "Clustering")
    page.get_by_role("button", name="Find profiles").click()
    expect(page.get_by_text("in 226 feet of 107 people")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="See the profiles").click()
    expect(page.locator(".finding")).to_contain_text("could be chance")
    cards = page.locator(".profile-card")
    expect(cards.first.locator(".heatmaplayer image")).to_be_visible()
    expect(cards.locator(".pielayer .slice")).to_have_count(2 * cards.count())
    summary, members = (downloaded(page, link) for link in page.get_by_role("link", name="Download CSV").all())
    assert sum(int(row[3]) for row in summary[1:]) == len(members) - 1 == 226
    expect(page.locator(".plain-table").last).to_contain_text(summary[1][6])
    assert page.locator(".modebar-btn").count() == 0

    page.locator("#members a").first.click()
    expect(page.locator(".finding")).to_contain_text("foot contacts")


def test_every_dropped_file_gets_an_outcome_and_questions_can_be_answered(dashboard, study):
    page = dashboard(study)
    go_to(page, "Upload")
    template = downloaded(page, page.get_by_role("link", name="Recording template"))
    dropped = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'Pö1_1_L.csv')); return d; }",
        "\n".join(map(",".join, template)),
    )
    page.dispatch_event("#drop-zone", "drop", {"dataTransfer": dropped})
    expect(page.locator("#outcomes")).to_contain_text("Pö1, session 1, left foot")

    packed = archive({"P2_1_L.csv": recording(2), "P2_1_L (1).csv": recording(2), "P3_1_L.csv": recording(2)})
    upload(page, {"week.zip": packed, "<b>broken.csv": ""})
    expect(
        page.get_by_text("1 waiting for an answer, 1 refused, 1 imported and 1 already in the study")
    ).to_be_visible()
    expect(page.locator("#outcomes")).to_contain_text("<b>broken.csv")
    page.get_by_role("button", name="Keep both").click()
    expect(page.locator("#outcomes")).to_contain_text("P3, session 1, left foot.")
    go_to(page, "Overview")
    expect(page.locator("main")).to_contain_text("3 feet of 3 people")
    expect(page.locator("main")).to_contain_text("1 file could not be imported")


def test_preprocessing_previews_at_once_survives_a_reload_and_runs_over_the_cohort(dashboard, demo):
    page = dashboard(demo)
    go_to(page, "Preprocessing")
    expect(page.locator(".finding")).to_contain_text("6 standing episodes")
    panel = page.locator("#traces .x2y2 .nsewdrag, #traces [data-subplot=x2y2].nsewdrag").first.bounding_box()
    page.mouse.move(panel["x"] + 30, panel["y"] + 30)
    page.mouse.down()
    page.mouse.move(panel["x"] + 70, panel["y"] + 30, steps=4)
    page.mouse.up()
    latest_time = "Math.max(...document.querySelector('#traces .js-plotly-plot').data.find(t => t.name == 'Raw').x)"
    page.wait_for_function(f"() => {latest_time} < 30")
    page.mouse.dblclick(panel["x"] + 50, panel["y"] + 30)
    page.wait_for_function(f"() => {latest_time} > 90")

    page.get_by_text("Raw", exact=True).first.click()
    expect(page.locator(".finding")).to_contain_text("No value was replaced")
    expect(page).to_have_url(re.compile("preset=raw&fence=0"))
    page.reload()
    expect(page.locator(".finding")).to_contain_text("No value was replaced")
    page.get_by_role("button", name="Run over the cohort").click()
    expect(page.locator("#cohort-summary")).to_contain_text("Done for 98 feet")
    page.get_by_role("link", name="Cluster with these settings").click()
    page.get_by_role("button", name="Find profiles").click()
    expect(page.locator("#outcome")).to_contain_text("raw preset")


def test_clustering_options_and_the_boxplot_switch(dashboard, demo):
    page = dashboard(demo)
    go_to(page, "Clustering")
    page.select_option("#cohort", label="Patients")
    for control, value in {"distance": "centers", "algorithm": "average", "k": "3"}.items():
        page.select_option(f"#{control}", value)
    page.get_by_role("button", name="Find profiles").click()
    expect(page.locator("#outcome")).to_contain_text("centers distance · Average linkage · k = 3")
    page.get_by_role("link", name="See the profiles").click()
    expect(page.locator(".finding")).to_contain_text("62 synthetic feet of 25 people")
    box = page.locator(".boxlayer path.box").first
    before = box.get_attribute("d")
    page.get_by_text("All members").click()
    expect(box).not_to_have_attribute("d", before)


def test_a_job_is_picked_up_after_a_reload_and_can_be_cancelled(dashboard, demo):
    job_id = jobs.add(demo, "profiles", {})
    jobs.update(
        demo, job_id, state="running", process=jobs.this_process(), share=0.4, message="Clustering: 3 of 9 runs"
    )
    page = dashboard(demo)
    go_to(page, "Clustering")
    expect(page.get_by_text("Clustering: 3 of 9 runs")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled. This is the analysis that was open before.")).to_be_visible()
    assert jobs.get(demo, job_id).state == "cancelled"


def test_a_refused_analysis_says_why(dashboard, study, add):
    add({f"P{n}_1_L.csv": recording(n) for n in range(4)})
    page = dashboard(study)
    go_to(page, "Clustering")
    page.select_option("#k", "7")
    page.get_by_role("button", name="Find profiles").click()
    expect(page.get_by_role("alert")).to_contain_text("Too few feet for k = 7")
