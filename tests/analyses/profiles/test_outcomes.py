from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect

import plantar_dash as plantar
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents.outcomes import odds_finding, outcome_sections
from plantar_dash.analyses.profiles.documents.tables import participant_columns
from plantar_dash.analyses.profiles.finding import ProfileRequest, load_profiles
from plantar_dash.analyses.profiles.outcomes.testing import outcomes_of
from plantar_dash.analyses.profiles.outcomes.ulcers import UlcerTime, time_to_ulcer
from plantar_dash.demo.files import recording_text
from plantar_dash.model.clinic import Event
from plantar_dash.model.errors import Refused
from plantar_dash.model.yes_no import answer_in
from plantar_dash.pipeline import running
from plantar_dash.pipeline.facts import facts_among
from plantar_dash.pipeline.ulcer_history import had_ulcer
from plantar_dash.study import events

DAY = "2024-03-10"


def ulcer(when, side="left"):
    return Event(0, "p", "ulcer", when, side)


REVIEW = Event(0, "p", "review", "2024-04-09")


@pytest.mark.parametrize(
    ("own", "marked", "stated", "expected"),
    [
        ([], [], None, None),
        ([], [], True, True),
        ([ulcer("2020")], [], False, True),
        ([ulcer("2020", "right")], [], True, False),
        ([ulcer("2020", None)], [], None, True),
        ([], ["left"], None, True),
        ([ulcer("2024-03-11")], [], False, False),
        ([ulcer("2024")], [], False, True),
    ],
)
def test_ulcer_history_is_of_that_foot_and_of_the_past(own, marked, stated, expected):
    assert had_ulcer("left", DAY, [*own, *(ulcer(None, side) for side in marked)], stated) is expected


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([], None),
        ([ulcer("2020"), REVIEW], UlcerTime(30, False)),
        ([ulcer("2024-06-01"), ulcer("2024-03-20"), REVIEW], UlcerTime(10, True)),
        ([ulcer("2024-04")], UlcerTime(36, True)),
        ([ulcer("2024-03-30", "right")], UlcerTime(20, False)),
        ([ulcer("2024-03-30", None), REVIEW], None),
        ([ulcer("2024-03"), REVIEW], None),
        ([Event(0, "p", "amputation", "2024-03-15", "left", extent="whole foot"), REVIEW], UlcerTime(5, False)),
        ([Event(0, "p", "review", "2030-01-01")], None),
    ],
)
def test_a_foot_is_followed_to_its_next_ulcer_or_the_last_contact(own, expected):
    assert time_to_ulcer("left", date.fromisoformat(DAY), own, [], today=date(2025, 1, 1)) == expected


def test_a_sheet_answers_in_its_own_words():
    answers = ["Yes", "left hallux 2019", "NO", "no ulcer", "never", "Unknown", "not known", "?", None]
    assert list(map(answer_in, answers)) == [True, True, False, False, False, None, None, None, None]


@pytest.fixture
def analysis_id(study, add):
    """Ulcers in 8 of 20 people who load the heel, and in 8 of 10 who load the hallux. One more lacks the answer."""
    random = np.random.default_rng(0)
    files = {}
    sheet = ["participant,weight,ulcer_history,risk_category"]
    for number in range(31):
        loads_kpa = np.full(8, 30.0)
        loads_kpa[0 if 20 <= number < 30 else 7] = 100
        standing_kpa = loads_kpa * random.normal(1, 0.03, (40, 8))
        files[f"P{number:02}_1_L.csv"] = recording_text(np.arange(40.0), standing_kpa, date=DAY)
        answer = "yes" if 12 <= number < 28 else "no" if number < 30 else "unknown"
        sheet.append(f"P{number:02},{70 + number % 7},{answer},{number % 4}")
    add(files | {"participants.csv": "\n".join(sheet)})
    for number in range(30):
        events.add(study, Event(0, f"p{number:02}", "review", "2024-12-01"))
    for month, number in enumerate([20, 21, 12, 22, 23, 13, 24], 4):
        events.add(study, Event(0, f"p{number}", "ulcer", f"2024-{month:02}-01", "left"))
    return running.run(study, PROFILES, ProfileRequest(), review=False)


def test_command_api_and_workbook_give_the_odds_ratio_of_the_counts(study, analysis_id, command):
    out = command("profiles", "--study", study.folder, "--outcome", "Ulcer history")[1]["outcomes"]
    heel, hallux = out["odds_ratios"]
    assert (hallux["events"], hallux["feet"], hallux["events_others"], hallux["people_lacking"]) == (8, 10, 8, 1)
    assert (hallux["ratio"], heel["ratio"]) == pytest.approx([(8 / 2) / (8 / 12), 1 / 6])
    assert [(row["events"], row["feet"]) for row in out["time_to_ulcer"]] == [(2, 20), (5, 10)]

    opened = PROFILES.open(study, analysis_id, {"outcome": "risk_category>=2", "adjust": "weight_kg"})
    copied = {}
    exec(PROFILES.script(opened), copied)
    sheet = PROFILES.tables(opened)["Outcomes"].to_records()
    assert [(row["events"], row["adjusted_for"]) for row in sheet] == [(11, "weight"), (4, "weight")]
    assert copied["result"].outcomes["ratio"].tolist() == [row["ratio"] for row in sheet]
    report = PROFILES.export(opened, as_workbook=False).decode()
    assert "Time to an ulcer" in report
    assert "P20" not in report

    curve = list(outcomes_of(opened).curves.values())[1]
    assert (curve.days[1], curve.event_free[-1]) == (22, pytest.approx(0.5))

    feet = plantar.open_study(study.folder)
    for slip, words in [("ulcers", "no column"), ("participant", "no detail"), ("risk=1", ">=NUMBER")]:
        with pytest.raises(Refused, match=words):
            plantar.profiles(feet, outcome=slip)


def test_members_and_covariates_follow_the_recorded_history(study, analysis_id, add):
    add({"visits.csv": "participant,visit,ulcer_history\nP00,1,no\nP00,2,unknown\nP01,1,left hallux\nP01,2,no\n"})
    analysis_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    for key, day in (("p00", "2020"), ("p01", "2020"), ("p02", "2024-11-01")):
        events.add(study, Event(0, key, "ulcer", day, "left"))
    events.add(study, Event(0, "p08", "amputation", "2020", "right", extent="whole foot"))
    opened = PROFILES.open(study, analysis_id)
    details = participant_columns(opened.result)
    assert details["Ulcer history"][:3] == ["yes", "left hallux", "no"]
    assert details["Amputation"][7:9] == [None, "yes"]
    covariates = facts_among(opened.result.people).details
    assert (covariates["p00"]["ulcer_history"], covariates["p08"]["amputation"]) == ("yes", "yes")
    assert load_profiles(study, analysis_id).people == opened.result.people
    assert running.why_out_of_date(study, PROFILES, opened.stored) is None


def test_in_the_demo_ulcers_follow_the_profile_and_fissures_the_weight(demo):
    result_id = running.run(demo, PROFILES, ProfileRequest())

    def finding(outcome, adjust):
        return odds_finding(outcomes_of(PROFILES.open(demo, result_id, {"outcome": outcome, "adjust": adjust})))[0]

    assert "more common in profile 4 (whole forefoot load), allowing for weight" in finding("ulcer_history", "weight")
    assert "more common in profile 4" in finding("heel fissures", "")
    assert "no longer clearly once adjusted for weight" in finding("heel fissures", "weight")


def test_the_outcome_and_its_adjustment_survive_a_reload(dashboard, study, analysis_id):
    page = dashboard(study)
    page.get_by_role("link", name="Profiles", exact=True).first.click()
    expect(page.locator(".profile-card").last).to_contain_text("Ulcer history 8 of 10 feet")
    page.get_by_role("combobox", name="Outcome").select_option(label="Risk category 2 or more")
    expect(page.locator(".profile-card").last).to_contain_text("Risk category 2 or more 4 of 10 feet")
    page.get_by_role("combobox", name="Adjust for").select_option(label="Weight")
    expect(page.get_by_text("allowing for weight").first).to_be_visible()
    page.reload()
    expect(page.get_by_text("“risk category 2 or more” is not clearly linked to any profile, allowing")).to_be_visible()
    page.get_by_role("combobox", name="Adjust for").select_option(label="Nothing")
    expect(page.get_by_text("allowing for weight")).to_have_count(0)


@pytest.mark.parametrize("words", ["not tested", "Not assessed", "n.d.", "N/A", "k.A.", "don't know", "no data", "??"])
def test_what_nobody_knows_is_neither_yes_nor_no(words):
    assert answer_in(words) is None


def test_a_sheets_unknowns_are_missing_and_its_other_answers_are_named(study, add, analysis_id):
    answers = ["Y", "ex-smoker", "N", "not asked"]
    levels = ["not done", *(6 + number * 12 % 31 / 10 for number in range(1, 31))]
    rows = [f"P{number:02},{answers[number % 4]},{level}" for number, level in enumerate(levels)]
    add({"more.csv": "\n".join(["participant,smoker,HbA1c", *rows])})
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    opened = PROFILES.open(study, result_id, {"outcome": "smoker", "adjust": "HbA1c"})
    odds, _ = outcome_sections(opened.result, outcomes_of(opened))
    notes = " ".join(odds.notes)
    assert "“ex-smoker” counted as a yes" in notes
    assert "It rests on 23 people; 8 lacked a value. The unadjusted ratios rest on 24 people." in notes
    assert "Smoker, adjusted for HbA1c" in odds.pictures[0][0].figure["layout"]["xaxis"]["title"]["text"]


def test_no_curves_are_drawn_where_only_people_with_an_ulcer_were_followed(study, analysis_id):
    for own in events.by_participant(study).values():
        for review in (event for event in own if event.kind == "review"):
            events.delete(study, review.id)
    opened = PROFILES.open(study, analysis_id)
    (odds,) = outcome_sections(opened.result, outcomes_of(opened))
    assert "only people with a later ulcer were seen again" in " ".join(odds.notes)


def test_table_one_counts_an_earlier_ulcer_that_the_sheet_lacks(study, analysis_id):
    events.add(study, Event(0, "p00", "ulcer", "2020", "left"))
    events.add(study, Event(0, "p01", "ulcer", "2024-05", "left"))
    rows = PROFILES.table_one(PROFILES.open(study, analysis_id)).section().table.rows
    assert [row[1] for row in rows if row[0].strip() == "yes"] == ["17 (57%)"]


def test_a_denial_is_told_from_what_only_looks_like_one():
    assert not any(map(answer_in, ["FALSCH", "Unchecked", "none known", "absent", "ohne", "0.0"]))
    assert all(map(answer_in, ["non-healing ulcer", "not healed", "none since 2019", "absent second toe"]))
