"""The cohort filter, and the flow of exclusions that it leaves with a result."""

import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

import plantar_dash as plantar
from plantar_dash import analyses
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.model.clinic import EXTENTS, Event
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import columns, correcting, erasure, running
from plantar_dash.pipeline.cohort import Selection, select, with_where
from plantar_dash.pipeline.facts import study_facts
from plantar_dash.pipeline.filtering.typed import as_texts, checked
from plantar_dash.pipeline.filtering.words import where_words
from plantar_dash.present.flow import flow_table
from plantar_dash.study import events, recordings, results
from plantar_dash.ui.cohort_filter import in_address
from plantar_dash.web.app import create_app
from tests.builders import recording

SHEET = """participant,group,sex,age,risk_category,ward,hba1c
ZQ1,patient,f,70,3,North,"7,5"
ZQ2,patient,m,60,2,north,9
ZQ3,patient,f,59,1,Annexe,10
ZQ4,control,m,,0,South,5
ZQ5,control,f,45,0,South,
ZQ6,control,m,81,,,5
"""
# ZQ1's second session was before the first, and nothing orders those of ZQ3.
VISITS = {
    ("ZQ1", "1"): "2024-06-30",
    ("ZQ1", "2"): "2023-01-15",
    ("ZQ2", "1"): "2024-07-01",
    ("ZQ3", "clinic"): None,
    ("ZQ3", "home"): None,
    ("ZQ4", "1"): None,
    ("ZQ4", "2"): None,
    ("ZQ5", "1"): "2025-02-01",
    ("ZQ6", "1"): None,
}


def rename(study, participant, new_id):
    own = [entry.id for entry in recordings.entries(study) if entry.label.participant == participant]
    for entry_id in own:
        correcting.correct_recording(study, entry_id, {"participant": new_id})


@pytest.fixture
def clinic(study, add):
    columns.admit(study, "ward")
    files = {"people.csv": SHEET}
    for number, (person, _) in enumerate(VISITS):
        for side in "LR":
            files[f"{person}_{number + 11}_{side}.csv"] = recording(2 * number + (side == "R"), samples=90)
    add(files)
    for entry in recordings.entries(study):
        (_, session), date = list(VISITS.items())[int(entry.label.session) - 11]
        correcting.correct_recording(study, entry.id, {"session": session, "date": date})
    return study


def taken(study, *texts):
    cohort = select(study, Selection(where=checked(study, texts)))
    return sorted({f"{entry.label.participant[2:]}:{entry.label.session}" for entry in cohort.entries})


def people(study, *texts):
    return "".join(sorted({visit.partition(":")[0] for visit in taken(study, *texts)}))


def request(study, *texts):
    return ProfileRequest(Selection(where=checked(study, texts)), method=Method(k=2))


def test_values_limits_and_empty_cells(clinic):
    expected = {
        ("age>=60",): "126",
        ("Age > 60 years",): "16",
        ("age≥59", "age<70"): "23",
        ("risk=2", "Risk category=3"): "12",
        ("risk!=0",): "123",
        ("risk=",): "6",
        ("age!=",): "12356",
        ("ward=NORTH",): "12",
        ("ward!=north", "ward!=south"): "3",
        ("hba1c>7,5",): "23",
        ("hba1c=7.50",): "1",
        ("sex=female", "group=volunteers"): "5",
        ("participant!=zq1", "side=L"): "23456",
        ("date=2024",): "12",
        ("date>2024-06",): "25",
        ("date<=30.6.2024",): "1",
    }
    assert {texts: people(clinic, *texts) for texts in expected} == expected

    @given(st.integers(46, 81), st.sampled_from(["left", "right"]))
    def limits_part_those_with_a_value(age, side):
        younger, older = people(clinic, f"age<{age}"), people(clinic, f"side={side}", f"age>={age}")
        assert sorted(younger + older) == list("12356")

    limits_part_those_with_a_value()


def test_first_and_latest_follow_time_and_are_never_guessed(clinic):
    assert taken(clinic, "session=first") == ["1:2", "2:1", "4:1", "5:1", "6:1"]
    assert taken(clinic, "session=last") == ["1:1", "2:1", "4:2", "5:1", "6:1"]
    assert taken(clinic, "session!=first") == ["1:1", "4:2"]
    assert taken(clinic, "session=first", "date>=2024") == ["1:1", "2:1", "5:1"]
    assert taken(clinic, "session=HOME") == ["3:home"]
    assert checked(clinic, ["session=all"]) == ()
    for entry in recordings.entries(clinic):
        if entry.label.date == "2023-01-15":
            correcting.correct_recording(clinic, entry.id, {"excluded": "Loose insole"})
    assert "1:1" in taken(clinic, "session=first")


def test_a_slip_is_refused_with_its_cause(clinic):
    causes = {
        "agee>60": "no column “agee”.*age_years",
        "ward=Nort": "It has Annexe, North and South",
        "risk=2,3": "once with each",
        "age>sixty": "“sixty” is not one",
        "age>": "is not one",
        "ward>3": "has text",
        "date>3/4/2024": "2024-03-31",
        "date>2024-13": "2024-03-31",
        "participant=ZQ9": "no value “ZQ9”",
        "age": "is not a filter",
        "age>90": "Nobody is left after the filter “Age is over 90 years”",
    }
    for text, cause in causes.items():
        with pytest.raises(Refused, match=cause):
            taken(clinic, text)


def test_the_flow_counts_every_step_and_reaches_report_and_workbook(clinic, add):
    correcting.correct_participant(clinic, "zq6", {"withdrawn": True})
    left_of_two = next(entry for entry in recordings.entries(clinic) if entry.label.key == "zq2")
    correcting.correct_recording(clinic, left_of_two.id, {"excluded": "Loose insole"})
    asked = request(clinic, "age>=50", "participant!=ZQ5", "ward!=South")
    opened = PROFILES.open(clinic, running.run(clinic, PROFILES, asked, review=False))
    rows = flow_table(clinic, opened.flow).rows
    assert [row[1:5] for row in rows] == [
        [0, 0, 6, 18],
        [1, 2, 5, 16],
        [0, 0, 5, 16],
        [2, 6, 3, 10],
        [0, 0, 3, 10],
        [0, 0, 3, 10],
        [0, 1, 3, 9],
        [0, 0, 3, 9],
        [0, 0, 3, 9],
    ]
    assert rows[3][0] == "Age is at least 50 years (1 person left out as the value is not known)"
    report = PROFILES.export(opened, as_workbook=False).decode()
    assert "Without 1 chosen person" in report
    assert "ZQ5" not in report + opened.stored.request
    sheet = openpyxl.load_workbook(io.BytesIO(PROFILES.export(opened, as_workbook=True)))["Flow of exclusions"]
    assert [list(row) for row in sheet.values][1:] == rows

    add({"ZQ7_1_L.csv": recording(99, samples=90)})
    assert running.why_out_of_date(clinic, PROFILES, opened.stored) is None
    assert running.run(clinic, PROFILES, asked, review=False) == opened.stored.id
    assert opened.flow[0].remaining.people == 7
    add({"more.csv": "participant,age,ward\nZQ7,66,North\n"})
    assert running.why_out_of_date(clinic, PROFILES, opened.stored) == running.CHANGED_DATA


def test_words_single_nobody_out(clinic):
    where = checked(clinic, ["ward=Annexe", "ward=north", "age=81", "risk=3"])
    withheld = "a value that is withheld"
    assert where_words(clinic, where) == f"Ward is {withheld} or North; Age is {withheld}; Risk category is 3"
    columns.hold_back(clinic, "ward")
    assert "North" not in where_words(clinic, where) + str(as_texts(clinic, where))


def test_saved_profiles_keep_their_filter_through_a_new_id_and_an_erasure(clinic):
    rename(clinic, "ZQ1", "ZQ9")
    result_id = running.run(clinic, PROFILES, request(clinic, "participant!=ZQ9", "participant!=ZQ2"), review=False)
    running.save(clinic, PROFILES, result_id, "Most")
    where = PROFILES.open(clinic, result_id).request.selection.where
    rename(clinic, "ZQ9", "ZQ8")
    erasure.stop_using_and_erase(clinic, "zq2")
    assert as_texts(clinic, where) == ["participant!=ZQ8"]
    rebuilt = running.rebuild(clinic, PROFILES, "Most")
    assert sorted(results.people_in(clinic, rebuilt)) == ["zq3", "zq4", "zq5", "zq6"]


def test_a_result_from_before_the_filter_is_still_current(clinic):
    result_id = running.run(clinic, PROFILES, request(clinic), review=False)
    clinic.write("UPDATE results SET flow = '[]', request = json_remove(request, '$.selection.where')")
    opened = PROFILES.open(clinic, result_id)
    assert running.why_out_of_date(clinic, PROFILES, opened.stored) is None
    assert b"Flow of exclusions" not in PROFILES.export(opened, as_workbook=False)


def test_the_command_and_python_take_the_same_feet(clinic, command):
    status, out = command("profiles", "--study", clinic.folder, "--k", 2, "--where", "risk<=2", "--where", "side=left")
    found = plantar.profiles(plantar.open_study(clinic.folder), k=2, where=["risk<=2", "side=left"])
    assert (status, len(out["feet"]), set(found.members.side)) == (0, 6, {"left"})
    assert found.flow.to_dict("records") == out["flow"]


def test_every_analysis_and_export_takes_the_filter(demo):
    where = checked(demo, ["sex=f"])
    for analysis in analyses.by_name().values():
        whole = analysis.select(demo, analysis.request_type())
        women = {key for key, person in whole.cohort.people.items() if person.sex == "f"}
        filtered = analysis.select(demo, with_where(whole.request, where))
        assert set(filtered.cohort.people) == women != set(whole.cohort.people), analysis.name
        assert filtered.request.selection.where == where
        assert where[0] in [stage.step for stage in filtered.cohort.stages]

    client = create_app(demo, "secret").server.test_client()
    client.get("/?token=secret")
    trials = [study_facts(demo).of(entry) for entry in recordings.entries(demo, ["sway"])]
    assert {trial["condition"] for trial in trials} == {None}
    late = sum(trial["days after onset"] >= 800 for trial in trials)
    query = {"where": in_address(checked(demo, ["Days after onset>=800"]))}
    reply = client.get("/download/sway/tables.xlsx", query_string=query)
    *_, analysed = openpyxl.load_workbook(io.BytesIO(reply.data))["Flow of exclusions"].values
    assert 0 < analysed[-1] == late < len(trials)
    assert "Flow of exclusions" in client.get("/download/sway/report.html").text


def test_the_form_counts_as_it_changes_and_shows_the_filter_of_its_result(clinic, dashboard):
    page = dashboard(clinic)
    page.goto("/clustering")
    size = page.locator(".filter-size")
    expect(size).to_have_text("18 feet of 6 people")
    add = page.get_by_label("Filter", exact=True)
    add.select_option(label="Age")
    age = page.get_by_role("textbox", name="Age")
    age.fill("sixty")
    expect(size).to_contain_text("“sixty” is not one")
    age.fill("59")
    expect(size).to_have_text("12 feet of 4 people")
    add.select_option(label="Side")
    page.get_by_role("group", name="Side").locator(".dash-dropdown").click()
    page.get_by_role("option", name="left").click()
    page.keyboard.press("Escape")
    expect(size).to_have_text("6 feet of 4 people")
    page.get_by_role("button", name="Find profiles").click()
    expect(page.locator(".filtered")).to_contain_text("Age is at least 59 years; Side is left")
    page.reload()
    expect(age).to_have_value("59")
    page.get_by_role("button", name="Remove the filter on Age").click()
    expect(size).to_have_text("9 feet of 6 people")
    page.get_by_role("button", name="Remove the filter on Side").click()
    expect(size).to_have_text("18 feet of 6 people")

    page.goto("/measures")
    page.get_by_text("Everyone", exact=True).click()
    add.select_option(label="Participant")
    page.get_by_role("group", name="Participant").locator(".dash-dropdown").click()
    page.get_by_role("option", name="ZQ2").click()
    page.keyboard.press("Escape")
    add.select_option(label="Date")
    page.get_by_role("button", name="Apply the filter").click()
    expect(page.locator("details.fold summary")).to_contain_text("Only 1 chosen person")
    assert "zq2" not in page.url.casefold()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    assert {line[:3] for line in download.value.path().read_text("utf-8").splitlines()[1:]} == {"ZQ2"}


def test_an_ulcer_in_the_history_outranks_the_sheet_unless_it_came_later(study, add):
    rows = "P1,1,no\nP1,2,no\nP2,1,no\nP3,1,left hallux\nP4,1,\nP5,1,no\n"
    files = {f"P{number}_1_2025-01-06_L.csv": recording(number) for number in range(1, 6)}
    add(files | {"people.csv": f"participant,visit,ulcer_history\n{rows}"})
    for key, day in {"p1": "2024", "p2": "2025-06-01", "p3": "2019", "p4": None}.items():
        events.add(study, Event(0, key, "ulcer", day, "left"))

    def kept(criterion):
        return set(select(study, Selection(where=checked(study, [criterion]))).people)

    assert kept("ulcer_history=yes") == {"p1", "p3", "p4"}
    assert kept("ulcer_history=no") == {"p2", "p5"}
    assert study_facts(study).details["p3"]["ulcer_history"] == "left hallux"


def test_an_amputation_in_the_history_outranks_the_sheet_unless_it_came_later(study, add):
    files = {f"P{number}_1_2025-01-06_L.csv": recording(number) for number in range(1, 4)}
    add(files | {"people.csv": "participant,amputation\nP1,no\nP2,no\nP3,no\n"})
    for key, day in {"p1": "2024", "p2": "2025-06-01"}.items():
        events.add(study, Event(0, key, "amputation", day, "right", extent=next(iter(EXTENTS))))
    kept = select(study, Selection(where=checked(study, ["amputation=no"]))).people
    assert set(kept) == {"p2", "p3"}
