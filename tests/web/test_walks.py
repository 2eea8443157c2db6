"""Each user's whole job, from an empty start, through the browser alone."""

import os
import re
import shutil
import sys

from playwright.sync_api import expect

from plantar_dash.demo.files import write_cohort
from tests.builders import recording
from tests.web.test_browser import go_to, upload
from tests.web.test_browser_clinician import open_person, saved


def test_staff_repair_a_messy_week_and_withdraw_a_participant(dashboard, study, real_data):
    insoles = real_data / "insole"
    pedar = (insoles / "pedar" / "pedar_example.asc").read_bytes()
    page = dashboard(study)
    page.get_by_role("link", name="Upload recordings").click()
    expect(page.locator("h1")).to_have_text("Upload")
    upload(
        page,
        {
            "W01_1.asc": pedar,
            "W02_1.txt": (insoles / "moticon" / "230927_102114.txt").read_bytes(),
            "W03_1_L.csv": recording(1, 90),
            "W03_1_R.csv": recording(2, 90).replace(",", ";").replace(".", ","),
            "W03_1_L (1).csv": recording(1, 90),
            "W04_1.asc": pedar[:50_000],
            "people.csv": "List\n\nID;Group;Sex;Height\nW01;patient;1;1,68\nW02;volunteer;2;1,80\nW03;patient;2;175\n",
        },
    )
    expect(page.get_by_text("1 waiting for an answer, 1 refused, 4 imported and 1 already in")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="W04_1.asc")).to_contain_text("cut off")
    page.get_by_role("button", name="1 is male").click()
    expect(page.get_by_text("7 files: 1 refused, 5 imported and 1 already in")).to_be_visible()
    upload(page, {"W04_1.asc": pedar.replace(b" 32.500", b" 35.000")})
    expect(page.get_by_text("2 feet of W04")).to_be_visible()
    go_to(page, "Overview")
    expect(page.locator("main")).to_contain_text("The study holds 8 feet of 4 people")
    expect(page.get_by_text("could not be imported")).to_have_count(0)

    go_to(page, "Participants")
    page.get_by_role("link", name="Sessions").click()
    page.get_by_role("row").filter(has_text="W03").get_by_role("link", name="L", exact=True).click()
    page.get_by_role("link", name="Correct", exact=True).click()
    page.get_by_role("button", name="Swap left and right").click()
    expect(page.get_by_text("W03, session 1: left and right swapped")).to_be_visible()

    open_person(page, "W02")
    page.get_by_role("link", name="Details and withdrawal").click()
    page.get_by_role("button", name="Stop using this participant").click()
    page.get_by_label("to confirm").fill("W02")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator(".headline")).to_contain_text("3 participants")
    assert not any(
        re.search(rb"\bW02", path.read_bytes())
        for path in study.folder.rglob("*")
        if path.suffix != ".npz" and path.is_file()
    )


def test_a_clinician_finds_judges_looks_up_places_and_prints(dashboard, study, tmp_path, command, printed):
    write_cohort(tmp_path / "cohort", seed=5)
    command("import", tmp_path / "cohort", "--study", study.folder)
    page = dashboard(study)
    page.get_by_role("link", name="Find profiles").click()
    page.get_by_role("button", name="Find profiles").click()
    page.get_by_role("link", name="See the profiles").click()
    expect(page.locator(".headline")).to_contain_text("4 reliable foot profiles in 86 synthetic feet")
    page.get_by_role("button", name="Use for participants").click()
    expect(page.get_by_text("In use for participants")).to_be_visible()
    page.get_by_role("link", name="Can they be trusted?").click()
    expect(page.get_by_text("pass all three checks")).to_be_visible()
    open_person(page, "DEMO-P03")
    expect(page.locator(".profile-finding")).to_contain_text("profile")

    go_to(page, "Upload")
    upload(page, {"NEW7_1_R.csv": write_cohort(tmp_path / "new", 1, 0, seed=3)[1].read_bytes()})
    expect(page.get_by_text("1 file: 1 imported")).to_be_visible()
    open_person(page, "NEW7")
    expect(page.locator(".profile-finding")).to_have_text(re.compile(r"^Right foot: profile \d"))
    pages = printed(saved(page, page.get_by_role("link", name="Report"), tmp_path / "report.html"))
    assert (len(pages) <= 2, "NEW7" in pages[0], "DEMO-" in "".join(pages)) == (True, True, False)


def test_a_presenter_goes_from_the_demo_command_to_the_last_slide(servers, visit, pristine_demo, tmp_path):
    """`visit` fails the test if the page asks for anything but this server."""
    shutil.copytree(pristine_demo, tmp_path / "demo")  # The test of the wheel has the command make its own.
    link = servers(
        [sys.executable, "-m", "plantar_dash", "--demo"], env=os.environ | {"PLANTAR_DASH_HOME": str(tmp_path)}
    )
    page = visit(link)
    page.get_by_role("link", name="Explore the profiles").click()
    page.locator("main").get_by_role("link", name="Present").click()
    slide = page.locator(".slide.current")
    expect(slide).to_be_visible()
    last = page.locator(".slide").count()
    assert last >= 10
    for number in range(1, last + 1):
        expect(slide.locator(".count")).to_have_text(f"{number} / {last}")
        expect(slide).to_contain_text("Synthetic data")
        expect(slide.locator(".js-plotly-plot")).to_have_count(slide.locator(".dash-graph").count())
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    for name in ("Sensors", "Gait", "Temperature", "Sway"):
        go_to(page, name)
        expect(page.locator("main .js-plotly-plot").first).to_be_visible()
