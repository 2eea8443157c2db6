import shutil

import pytest
from playwright.sync_api import expect

from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import clinic, fittings
from tests.analyses.offloading.cases import BOTH, CASES, LATER, NEXT_YEAR, Case, import_cases, returning
from tests.analyses.offloading.strides import SENSORS, Pedar

ON_SCREEN = {"met": "target met", "not met": "target not met", "not assessable": "not assessable"}
ON_PAPER = {
    "met": "The pressure target is met",
    "not met": "The pressure target is not met",
    "not assessable": "We cannot tell yet",
}


@pytest.fixture
def handout(printed, tmp_path):
    """Save the open page's handout, print it, and give its one page's text without spaces."""

    def print_handout(page):
        with page.expect_download() as download:
            page.get_by_role("link", name="Handout").click()
        download.value.save_as(tmp_path / "handout.html")
        (text,) = printed(tmp_path / "handout.html")
        return squeezed(text)

    return print_handout


def squeezed(text):
    return "".join(text.split()).replace("ﬁ", "fi")


def open_fitting(page, study, participant):
    """Within the page, since loading it afresh costs more than all the rest."""
    expect(page.locator("main h1")).to_be_visible()
    address = f"/participants/fitting?person={member_called(study, participant).handle}"
    page.evaluate(
        "(to) => { history.pushState({}, '', to); dispatchEvent(new Event('_dashprivate_pushstate')); }", address
    )
    expect(page.locator("main h1")).to_have_text(participant)


def press(page, words):
    page.get_by_role("button", name=words).click()


def test_every_case_gives_its_verdict_on_screen_and_on_paper(dashboard, cases_study, handout, tmp_path):
    study = open_study(shutil.copytree(cases_study.folder, tmp_path / "copy"))
    page = dashboard(study)
    for case in CASES.values():
        open_fitting(page, study, case.participant)
        headlines = [f"{side.capitalize()} foot: {ON_SCREEN[verdict]}" for side, verdict in case.verdicts.items()]
        expect(page.locator(".verdict h2")).to_have_text(headlines)
        expect(page.locator(".verdict").last).to_contain_text(case.words)
        text = handout(page)
        assert squeezed(case.words) in text
        for side, verdict in case.verdicts.items():
            assert squeezed(f"{side.capitalize()} foot {ON_PAPER[verdict]}") in text, case.participant
        for region, (before_kpa, after_kpa) in case.sites.items():
            cells = page.locator(".places").last.get_by_role("row").filter(has_text=region).first.get_by_role("cell")
            assert cells.all_inner_texts()[1:3] == [str(before_kpa), str(after_kpa)]
            assert f"{before_kpa}{after_kpa}" in text


def test_a_clinician_decides_and_the_handout_follows(dashboard, study, real_data, handout, tmp_path):
    unordered = Case("P1", {"boot": Pedar({"MTH1": 190}, dead="MTH3"), "sandal": Pedar({"MTH1": 300})}, "", "")
    import_cases(study, [unordered], real_data, tmp_path)
    page = dashboard(study)
    open_fitting(page, study, "P1")
    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("do not say which came first")
    press(page, "Session sandal")
    expect(verdict).to_contain_text("silent at MTH3")
    press(page, "Confirm the aperture")
    expect(verdict).to_contain_text("target met")

    page.select_option("#walk-after", index=page.locator("#walk-before").evaluate("one => one.selectedIndex"))
    press(page, "Compare these")
    expect(page.locator("#problem")).to_contain_text("the same walk")

    (tmp_path / "export.asc").write_text(Pedar({"MTH1": 280}, LATER).text(real_data))
    page.set_input_files("#walk-input", tmp_path / "export.asc")
    press(page, "New insole")
    press(page, "Judge the newer walk")
    expect(verdict).to_contain_text("target not met")
    expect(page.locator(".places")).to_contain_text("needs 210 or less")
    page.get_by_role("link", name="Round 1").click()
    expect(page.locator("main")).to_contain_text("You are looking at another round")
    assert squeezed("MTH1 (300 to 190 kPa") in handout(page)
    page.get_by_role("link", name="Back to that one").click()
    expect(verdict).to_contain_text("target not met")

    page.get_by_text("Set a site aside").click()
    press(page, "Set aside")
    expect(page.locator("#problem")).to_contain_text("Give the reason")
    page.get_by_label("Reason, which is printed").fill("<b>Under a dressing")
    press(page, "Set aside")
    expect(page.locator(".places")).to_contain_text("<b>Under a dressing")
    page.fill("#advice", "Wear them <i>indoors</i> too.")
    page.fill("#next-review", f"{NEXT_YEAR}-03-02")
    expect(page.get_by_role("link", name="Handout")).to_be_hidden()
    page.click("#save-advice")
    expect(page.locator("main")).to_contain_text("Saved on")

    clinic.change(study, ClinicSettings(name="Hill Clinic", limit_kpa=290))
    page.reload()
    text = handout(page)
    for words in (
        "Hill Clinic",
        "Limit: 290 kPa",
        "<b>Under a dressing",
        "<i>indoors</i>",
        f"2 March {NEXT_YEAR}",
        "Signature",
    ):
        assert squeezed(words) in text
    press(page, "Judge MTH1 again")
    expect(verdict).to_contain_text("target met")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")


def test_a_returning_patient_gets_a_new_baseline_in_one_press(dashboard, study, real_data, handout, tmp_path):
    import_cases(study, [Case("P1", returning("2", "3"), "", "")], real_data, tmp_path)
    page = dashboard(study)
    open_fitting(page, study, "P1")
    expect(page.locator("main")).to_contain_text("The baseline is over three months old")
    press(page, "Make it the baseline")
    expect(page.locator(".verdict")).to_contain_text("target not met")
    expect(page.locator("main")).not_to_contain_text("over three months old")
    assert "260274" in handout(page)


def test_the_fullest_handout_is_one_page_and_loses_nothing(study, real_data, printed, command, tmp_path):
    before, after = (
        Pedar(dict.fromkeys(SENSORS, kpa), time, sides=BOTH) for kpa, time in ((300, "10.00"), (280, LATER))
    )
    import_cases(study, [Case("P1", {"old": before, "new": after}, "", "")], real_data, tmp_path)
    clinic.change(study, ClinicSettings(name="The diabetic foot clinic of a hospital with a rather long name"))
    for side in BOTH:
        for region in list(SENSORS)[1:]:
            fittings.set_aside(study, "p1", side, region, ("Why. " * 30)[: fittings.LONGEST_REASON - 4] + "End.")
    fittings.advise(study, "p1", ("Rest.\n" * 200)[: fittings.LONGEST_ADVICE - 5] + "Last.", f"{NEXT_YEAR}-03-02")
    command("offloading", "--study", study.folder, "--participant", "P1", "--out", tmp_path / "handout.html")
    (text,) = map(squeezed, printed(tmp_path / "handout.html"))
    assert (text.count("End."), text.count("Last.")) == (18, 1)
    assert squeezed("Diabetic Foot Australia (2018). This page describes pressure, and is no diagnosis.") in text
