"""Nothing that is typed into a form is lost or misread."""

import pytest
from playwright.sync_api import expect

from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import corrections, notes, participants, recordings
from plantar_dash.ui import forms
from tests.builders import recording

UNSAVED = "Your changes to this form are not saved yet."


@pytest.mark.parametrize(
    ("typed", "number"), [("84,5", 84.5), (" 84.5 ", 84.5), ("84", 84), ("0,125", 0.125), ("0", 0), (" ", None)]
)
def test_a_number_is_read_with_either_decimal_mark(typed, number):
    assert forms.typed_number(typed, "Weight") == number


@pytest.mark.parametrize("typed", ["84-", "8 4", "84,5,1", "nan", "inf", "1e3", "8_4", "-", "1,000"])
def test_anything_else_is_refused_by_its_field_s_name(typed):
    with pytest.raises(Refused, match="Weight"):
        forms.typed_number(typed, "Weight")


@pytest.fixture
def page(dashboard, study, add):
    feet = {name: recording(seed) for seed, name in enumerate(("P1_1_L.csv", "P1_1_R.csv", "P1_2_L.csv", "P2_1_L.csv"))}
    add(feet | {"sheet.csv": "participant,weight\nP1,80\n"})
    return dashboard(study)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_mistyped_weight_is_refused_and_edits_outlive_the_buttons_beside_them(page, study):
    page.goto(f"/participants/person/details?person={member_called(study, 'P1').handle}")
    weight = page.get_by_label("Weight (kg)")
    weight.fill("84-")
    press(page, "Save details")
    expect(page.locator("#problem")).to_contain_text("“84-” is not a number")
    assert participants.everyone(study)["p1"].weight_kg == 80

    weight.fill("84,5")
    press(page, "Stop using this participant")
    expect(page.get_by_role("button", name="Use them again")).to_be_visible()
    expect(weight).to_have_value("84,5")
    expect(page.get_by_text(UNSAVED)).to_be_visible()
    press(page, "Save details")
    expect(page.locator("main")).to_contain_text("weight from 80 to 84.5")
    expect(page.get_by_text(UNSAVED)).to_be_hidden()

    weight.fill("99")
    press(page, "Discard them")
    expect(weight).to_have_value("84.5")


def test_corrections_outlive_a_swap_and_an_undo(page, study):
    page.goto("/preprocessing/correct?recording=1")
    page.fill("#correct-footwear", "sandal")
    page.fill("#correct-date", "2025-03")
    page.get_by_text("Walking", exact=True).click()
    page.fill("#correction-reason", "cables crossed")
    press(page, "Swap left and right")
    expect(page.locator("#correct-side")).to_have_value("right")
    expect(page.locator("#correction-reason")).to_have_value("")
    expect(page.get_by_text(UNSAVED)).to_be_visible()
    press(page, "Undo")
    expect(page.locator("#correct-side")).to_have_value("left")

    press(page, "Save corrections")
    expect(page.locator("#problem")).to_contain_text("“2025-03” is not a date")
    page.fill("#correct-date", "2025-03-31")
    press(page, "Save corrections")
    expect(page.locator("main")).to_contain_text("to sandal")
    expect(page.get_by_text(UNSAVED)).to_be_hidden()
    entry = recordings.entry(study, 1)
    assert (entry.label.footwear, entry.label.date, entry.set.activity) == ("sandal", "2025-03-31", "walking")
    assert sorted(one.reason for one in corrections.log(study)) == ["", "cables crossed"]


def test_a_note_outlives_a_change_of_session_and_stays_with_its_person(page, study):
    page.goto(f"/participants/person?person={member_called(study, 'P1').handle}")
    page.fill("#note", "Callus under the hallux")
    drawn = page.locator("#note").element_handle()
    session = page.get_by_role("combobox", name="Session")
    session.select_option(session.locator("option:enabled:not(:checked)").get_attribute("value"))
    drawn.wait_for_element_state("hidden")
    expect(page.locator("#note")).to_have_value("Callus under the hallux")

    for person, draft in (("P2", ""), ("P1", "Callus under the hallux")):
        page.locator("aside").get_by_role("link", name="Participants").click()
        page.get_by_role("link", name=person, exact=True).click()
        expect(page.locator("h1")).to_have_text(person)
        expect(page.locator("#note")).to_have_value(draft)
    press(page, "Add the note")
    expect(page.locator(".note")).to_contain_text("Callus under the hallux")
    expect(page.locator("#note")).to_have_value("")
    assert len(notes.of_participant(study, "p1")) == 1
    assert "Callus" not in page.evaluate("() => JSON.stringify([localStorage, sessionStorage])")


def test_a_mistyped_seed_is_refused(page, study):
    page.goto("/clustering")
    page.get_by_text("Preprocessing and seed").click()
    page.fill("#seed", "7-")
    press(page, "Find profiles")
    expect(page.locator("#problem")).to_contain_text("Seed: “7-” is not a number")


def test_a_refusal_is_not_hidden_by_the_last_confirmation(page):
    expect(page.locator("main h1")).to_be_visible()
    page.evaluate("dash_clientside.set_props('confirmation', {children: 'Saved.', is_open: true, duration: null})")
    expect(page.locator("#confirmation")).to_be_visible()
    page.evaluate("dash_clientside.set_props('problem', {children: 'It failed.', is_open: true})")
    page.get_by_text("It failed.").click(trial=True, timeout=5_000)


def test_a_formula_s_long_decimals_are_shortened_on_the_page(page, study, add):
    add({"labs.csv": "participant,HbA1c,ABI\nP1,6.399999999999999,1.10\n"})
    page.goto(f"/participants/person/details?person={member_called(study, 'P1').handle}")
    expect(page.get_by_text("HbA1c:")).to_have_text("HbA1c: 6.4; ABI: 1.10", timeout=10_000)
