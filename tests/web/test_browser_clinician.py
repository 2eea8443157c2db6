"""The clinician's view: one patient, the reports, exports and the presentation."""

import re
from pathlib import Path

import openpyxl
from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.pipeline import correcting, erasure, running
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study import notes
from tests.builders import HEADER, recording, rows_of, text_of, values
from tests.web.test_browser import downloaded, go_to

ODD_NAME = "<b>=1+1</b>"


def open_person(page, name):
    go_to(page, "Participants")
    page.get_by_label("Search").fill(name)
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator("h1")).to_have_text(name)


def saved(page, control, path):
    with page.expect_download() as download:
        control.click()
    download.value.save_as(path)
    return path


def test_one_patient_from_risk_to_follow_up_and_report(dashboard, demo, tmp_path, printed):
    page = dashboard(demo)
    open_person(page, "DEMO-P01")
    expect(page.locator(".stat").first).to_contain_text("Risk category")
    expect(page.locator(".profile-beside .heatmaplayer image")).to_have_count(2)
    expect(page.locator(".headline")).to_contain_text("The highest pressure is at the right")
    page.get_by_label("New note").fill("Callus at MTB-3")
    page.get_by_role("button", name="Add the note").click()
    expect(page.locator(".note").first).to_contain_text("Callus at MTB-3")
    for _ in range(2):
        notes.add(demo, "demo-p01", "A long note. " * 35 + "\nA line." * 4)
    assert len(printed(saved(page, page.get_by_role("link", name="Report"), tmp_path / "person.html"))) == 2

    page.get_by_role("combobox", name="Session").select_option(index=2)
    expect(page.locator(".feet figcaption").first).to_contain_text("6 Oct 2025, session 4, own shoes")
    expect(page.locator(".headline")).to_contain_text("right third metatarsal head (MTH3)")
    page.get_by_role("link", name="Follow-up").click()
    expect(page.locator(".finding")).to_contain_text("The right foot changed from")
    page.get_by_role("link", name="Fitting", exact=True).click()
    expect(page.locator(".verdict h2")).to_have_text(["Left foot: not assessable", "Right foot: not assessable"])


def test_a_one_footed_newcomer_is_placed_against_the_reference(dashboard, demo, tmp_path, command, printed):
    command("demo", tmp_path / "new", "--patients", 1, "--volunteers", 0, "--seed", 3)
    import_files(demo, [("NEW1_1_R.csv", tmp_path / "new" / "DEMO-P01_1_R.csv")])
    page = dashboard(demo)
    open_person(page, "NEW1")
    expect(page.locator(".stat b").first).to_have_text("not recorded")
    expect(page.locator(".profile-finding")).to_have_text(re.compile(r"^Right foot: profile \d"))
    expect(page.locator("main")).to_contain_text("runner-up")
    assert len(printed(saved(page, page.get_by_role("link", name="Report"), tmp_path / "person.html"))) <= 2


def test_a_dense_walk_shows_its_worst_place_and_plays(dashboard, study, real_data, tmp_path, printed):
    import_files(study, files_under([real_data / "insole" / "pedar" / "pedar_example.asc"]))
    page = dashboard(study)
    open_person(page, "pedar_example")
    headline = "The highest pressure is at the right heel: 238 kPa, over the 200 kPa limit."
    expect(page.locator(".headline")).to_have_text(headline)
    expect(page.locator(".feet .annotation-text", has_text="238")).to_be_in_viewport()
    outlines = page.locator(".feet .js-fill").evaluate_all("paths => paths.map(path => path.getAttribute('d'))")
    assert "".join(outlines).count("M") == 2 * 99  # Sensors of one colour share a path.
    expect(page.get_by_role("row", name="1. Right heel")).to_contain_text("over limit")
    on_paper = "".join(printed(saved(page, page.get_by_role("link", name="Report"), tmp_path / "person.html")))
    assert headline.replace(" ", "") in on_paper
    assert "Rightpeak(kPa)" in on_paper

    page.get_by_role("link", name="Walking", exact=True).click()
    moment = page.locator(".slider-group > .slider-label")
    expect(moment).to_have_text("Peaks of the whole step")
    page.locator(".updatemenu-button", has_text="Play").click()
    expect(moment).to_contain_text("of the contact")
    page.locator(".updatemenu-button", has_text="Pause").click()  # The fixture fails on an error in the page.
    page.locator(".updatemenu-button", has_text="Play").click()
    expect(moment).to_contain_text("of the contact")
    expect(moment).to_have_text("Peaks of the whole step")
    page.get_by_role("row", name="Right pedar_example.asc").get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("Preprocessing")
    page.get_by_text("Switch a step by its number").press("Enter")
    page.get_by_label("Step", exact=True).fill("3")
    expect(page.locator("#step-state")).to_contain_text("Step 3")
    for button, state in (("Leave it out", "is left out"), ("Count it", "counts")):
        page.get_by_role("button", name=button).press("Enter")
        expect(page.locator("#step-state")).to_contain_text(state)


def test_the_study_s_report_tables_and_figures_are_saved(dashboard, demo, tmp_path, printed):
    page = dashboard(demo)
    go_to(page, "Profiles")
    assert len(printed(saved(page, page.get_by_role("link", name="Report"), tmp_path / "study.html"))) == 6
    assert (
        openpyxl.load_workbook(saved(page, page.get_by_role("link", name="Excel"), tmp_path / "t.xlsx"))[
            "Members"
        ].max_row
        == 99
    )
    foot = page.locator(".profile-card .graph").first
    expect(foot.locator("image")).to_be_visible()
    assert saved(page, foot.get_by_role("button", name="SVG"), tmp_path / "f").read_bytes().startswith(b"<svg")
    assert saved(page, foot.get_by_role("button", name="PNG"), tmp_path / "f").read_bytes().startswith(b"\x89PNG")
    summary = page.locator("section", has=page.get_by_role("heading", name="Who is in each profile"))
    assert downloaded(page, summary.get_by_title("Save this table as CSV"))[1][:2] == ["1 Even load", "patient"]


def test_the_presentation_steps_by_keyboard_and_sends_no_identifier(dashboard, demo):
    page = dashboard(demo)
    expect(page.locator("h1")).to_have_text("Overview")
    replies = []
    page.on("response", lambda reply: "_dash-" in reply.url and "suites" not in reply.url and replies.append(reply))
    page.goto("/present")
    title = page.locator(".slide.current h1")
    expect(title).to_contain_text("Do people load their feet")
    sent = "".join(reply.text() for reply in replies if reply.status == 200)
    assert ("Whole forefoot load" in sent, "demo-" in sent.casefold()) == (True, False)
    for key, wanted in (("ArrowRight", "took part"), ("End", "were grouped"), ("ArrowLeft", "Profile 4")):
        page.keyboard.press(key)
        expect(title).to_contain_text(wanted)
    page.reload()
    expect(title).to_contain_text("Profile 4")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Back to the profiles").click()
    expect(page.locator(".page-head h1")).to_have_text("Profiles")


def test_a_withdrawn_reference_is_rebuilt(dashboard, demo):
    correcting.correct_participant(demo, "demo-p05", {"withdrawn": True})
    erasure.erase(demo, "demo-p05")
    page = dashboard(demo)
    page.goto("/clustering/saved")
    page.get_by_role("button", name="Rebuild as version 2").click()
    expect(page.locator("main")).to_contain_text("Version 2: 4 profiles in 96 feet")


def test_an_odd_name_stays_text_everywhere(dashboard, study, add, tmp_path, printed):
    odd = text_of([["participant", "side", *HEADER], *([ODD_NAME, "L", *row] for row in rows_of(values(9))[1:])])
    add(
        {f"P{n}_1_L.csv": recording(n) for n in range(4)}
        | {"odd.csv": odd, "s.csv": f"participant,group\n{ODD_NAME},{ODD_NAME}\nP1,=1+1\n"}
    )
    running.run(study, PROFILES, ProfileRequest())
    page = dashboard(study)
    open_person(page, ODD_NAME)
    assert ODD_NAME in printed(saved(page, page.get_by_role("link", name="Report"), tmp_path / "p.html"))[0]
    go_to(page, "Profiles")
    expect(page.locator("#members")).to_contain_text(ODD_NAME)
    members = downloaded(page, page.get_by_role("link", name="Download CSV").last)
    assert {ODD_NAME, "'=1+1"} <= {cell for row in members for cell in row}
    book = openpyxl.load_workbook(saved(page, page.get_by_role("link", name="Excel"), tmp_path / "t.xlsx"))
    assert ODD_NAME in [cell.value for cell in book["Members"]["A"]]
    assert "<b>=1" not in Path(saved(page, page.get_by_role("link", name="Report"), tmp_path / "s.html")).read_text(
        "utf-8"
    )
    page.goto("/profiles/trust?colour=Group")
    expect(page.locator(".legendtext").first).to_have_text(ODD_NAME)
