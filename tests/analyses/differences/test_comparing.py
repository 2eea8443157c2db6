"""Planted differences, against calculations by hand."""

import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy import stats

import plantar_dash as plantar
from plantar_dash.analyses.differences import figures
from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.differences.results import DifferenceRequest
from plantar_dash.model.clinic import Event
from plantar_dash.pipeline import running
from plantar_dash.study import columns, events
from tests.analyses.differences.cohorts import heavier_patients, walk_file
from tests.analyses.measures.walks import HEEL, LOADS


def opened(study, **asked):
    return DIFFERENCES.open(study, running.run(study, DIFFERENCES, DifferenceRequest(measure="peak_kpa", **asked)))


def heel_of(result):
    return result.rows.set_index("region").loc["Heel"]


def test_a_difference_that_is_all_weight_disappears_when_adjusted(study, add, command):
    files, heels = heavier_patients()
    add(files)
    asked = ("differences", "--study", study.folder, "--measure", "peak_kpa", "--by", "Group")
    status, plain = command(*asked)
    assert (status, plain["reference"], plain["paired"]) == (0, "volunteer", False)
    assert all(row["p_adjusted"] < 0.01 for row in plain["rows"])

    patients, volunteers = np.array(heels["patient"]), np.array(heels["volunteer"])
    difference = patients.mean() - volunteers.mean()
    error = np.sqrt((patients.var(ddof=1) + volunteers.var(ddof=1)) / 11)  # HC3, for two groups of 12.
    (heel,) = (row for row in plain["rows"] if row["region"] == "Heel")
    assert heel["people"] == 24
    assert (heel["difference"], heel["high"], heel["p"]) == pytest.approx(
        (difference, difference + stats.t.ppf(0.975, 11) * error, 2 * stats.t.sf(difference / error, 11)), rel=1e-4
    )

    _, adjusted = command(*asked, "--adjust", "weight")
    assert all(row["p_adjusted"] > 0.05 and abs(row["difference"]) < 6 for row in adjusted["rows"])
    result = plantar.differences(plantar.open_study(study.folder), "peak_kpa", by="group", adjust=["weight"])
    assert result.rows.difference.tolist() == [row["difference"] for row in adjusted["rows"]]
    assert result.finding.startswith("No difference in peak pressure was found between patients and volunteers, after")
    assert "does not show that there is none" in result.finding
    assert "so weight may account for that" in result.finding
    assert result.plot().data

    shown = opened(study, by="group", adjust=("weight",))
    assert not re.search("zq", str(DIFFERENCES.report(shown)), re.IGNORECASE)
    assert len(DIFFERENCES.sheets(shown)["Each person"].rows) == 24 * 8
    go.Figure(figures.each_person(shown.result, shown.result.leading()))
    copied = {}
    exec(DIFFERENCES.script(shown), copied)
    assert copied["result"].rows.equals(result.rows)


def test_what_weight_does_not_explain_stays_and_slips_are_named(study, add):
    add(heavier_patients(people=8, heel_kpa=60)[0])
    feet = plantar.open_study(study.folder)
    result = plantar.differences(feet, "peak_kpa", adjust="weight")
    assert result.rows.query("p_adjusted < 0.05").region.tolist() == ["Heel"]
    assert heel_of(result).low < 60 < heel_of(result).high
    turned = plantar.differences(feet, "peak_kpa", adjust="weight", reference="Patients")
    assert heel_of(turned).difference == pytest.approx(-heel_of(result).difference)

    for cause, asked in {
        "no measure “peak”": {"measure": "peak"},
        "do not give mean_kpa": {"measure": "mean_kpa"},
        "cannot be compared by “grup”. Choose among group": {"by": "grup"},
        "at most 8 can be compared": {"by": "weight"},
        "no value “sick”": {"reference": "sick"},
        "cannot be adjusted for as well": {"adjust": "group"},
        "Age is not recorded": {"adjust": "age"},
        "belongs to neither foot": {"measure": "double_support_pct", "by": "side"},
        "needs 5 people": {"where": "clinic=South"},
    }.items():
        with pytest.raises(plantar.Refused, match=cause):
            plantar.differences(feet, **{"measure": "peak_kpa"} | asked)

    by_clinic = opened(study, by="clinic", reference="South")
    for picture in DIFFERENCES.document(by_clinic).sections[0].pictures[0]:
        assert "<b>North" not in str(picture.figure)
    columns.rule(study, columns.Ruling("clinic", "hidden", None))
    with pytest.raises(plantar.Refused, match="held back"):
        DIFFERENCES.open(study, by_clinic.stored.id)


def test_within_people_a_foot_is_compared_with_itself(study, add):
    """Right feet press 100 kPa harder, and two of them were not recorded again."""
    changes = np.array([-10.0, -14, -9, -20, -12, -16])
    files = {}
    for number, change in enumerate(changes):
        left = LOADS + 7 * number
        later = np.eye(8)[HEEL] * change
        files |= {f"P{number}_1_L.csv": walk_file(left), f"P{number}_2_L.csv": walk_file(left + later)}
        files[f"P{number}_1_R.csv"] = walk_file(left + 100 + number)
        if number >= 2:
            files[f"P{number}_2_R.csv"] = walk_file(left + 100 + number + later)
    add(files | {"P9_1_L.csv": walk_file(LOADS * 3)})
    feet = plantar.open_study(study.folder)
    for by, reference in (("session", "1"), ("visit", "first")):
        result = plantar.differences(feet, "peak_kpa", by=by, adjust="weight")
        heel = heel_of(result)
        assert (result.paired, result.reference, heel.people, heel.people_lacking) == (True, reference, 6, 1)
        assert (heel.difference, heel.p) == pytest.approx((changes.mean(), stats.ttest_1samp(changes, 0).pvalue))
        assert "It is lower in all 6 people" in result.finding
        assert "allowing" not in result.finding
    assert heel_of(plantar.differences(feet, "peak_kpa", by="side")).difference == pytest.approx(102.5)


def test_a_change_of_weight_between_visits_is_adjusted_for(study, add):
    gains_kg = np.array([1.0, 3, 4, 6, 8, 9, 12])
    changes = 2 * gains_kg + [0.3, -0.2, 0.1, -0.4, 0.2, 0.3, -0.1]
    rows = "".join(f"P{n},1,70\nP{n},2,{70 + gain}\n" for n, gain in enumerate(gains_kg))
    files = {"sheet.csv": f"participant,visit,weight\n{rows}"}
    for number, change in enumerate(changes):
        first = LOADS + 7 * number
        files[f"P{number}_1_L.csv"] = walk_file(first)
        files[f"P{number}_2_L.csv"] = walk_file(first + np.eye(8)[HEEL] * change)
    add(files)
    result = plantar.differences(plantar.open_study(study.folder), "peak_kpa", by="session", adjust="weight")
    assert heel_of(result).difference == pytest.approx(stats.linregress(gains_kg, changes).intercept, abs=1e-3)


def test_an_ulcer_counts_for_its_own_foot_and_the_unknown_for_neither(study, add):
    answers = ["Yes", "y", "left heel 2019", "ja", "yes", "no", "No", "n", "nein", "no", "", "unclear"]
    files = {"sheet.csv": "participant,ulcer_history\n" + "".join(f"P{n},{one}\n" for n, one in enumerate(answers))}
    for number in range(12):
        files[f"P{number}_1_L.csv"] = walk_file(LOADS + 1.1 * number + 50.5 * (number < 5))
        files[f"P{number}_1_R.csv"] = walk_file(LOADS + 1.1 * number + 20 * (number >= 5) + 0.1)
    add(files)
    for number in range(5):
        events.add(study, Event(0, f"p{number}", "ulcer", "2020", "left"))
    by_foot = opened(study, by="ulcer")
    row = by_foot.result.leading()  # The ulcerated feet have 52.7 more than LOADS, and the sound people 17.75.
    assert (row.difference, row.people_level, row.people_reference, row.people_lacking) == pytest.approx(
        (34.95, 5, 5, 2)
    )
    by_person = opened(study, by="ulcer_history").result
    assert (by_person.levels, by_person.leading().difference) == (["yes"], pytest.approx(9.75))
    assert by_person.leading().people_lacking == 2

    events.add(study, Event(0, "p0", "ulcer", "2021", "right"))
    assert running.why_out_of_date(study, DIFFERENCES, by_foot.stored) == running.CHANGED_DATA


def test_temperatures_and_an_insole_s_pictures_go_through_the_same_code(demo):
    feet = plantar.open_study(demo.folder)
    warmth = plantar.differences(feet, "temperature_c")
    assert warmth.rows.region.tolist() == ["Whole foot", "Toes", "Metatarsals", "Arch", "Heel"]
    assert (warmth.rows.low > 0).all()
    assert plantar.differences(feet, "tci", by="side").paired

    pictured = plantar.differences(feet, "peak_kpa", recording_set="pedar")
    assert "Place by place: Peak pressure, patients minus volunteers" in pictured.figures()


def test_sway_is_compared_by_a_condition_of_its_trials(study, add):
    """On a circle, once a second, the velocity is the circumference."""
    time_s = np.arange(1000) / 50
    circle = np.column_stack([np.cos(2 * np.pi * time_s), np.sin(2 * np.pi * time_s)])
    files = {}
    sheet = ["trial,participant,vision"]
    for number in range(5):
        for vision, radius_mm in (("Closed", 8 + 1.5 * number), ("Open", 2.2 + number)):
            name = f"trial{len(sheet)}"
            trial = pd.DataFrame(radius_mm * circle, index=time_s, columns=["COP ML [mm]", "COP AP [mm]"])
            files[f"{name}.csv"] = trial.to_csv(index_label="time [s]")
            sheet.append(f"{name},P{number},{vision}")
    add(files | {"trials.csv": "\n".join(sheet)})
    result = plantar.differences(plantar.open_study(study.folder), "velocity_cm_s", by="Vision")
    assert (result.paired, result.reference) == (True, "Open")
    assert result.rows.difference.item() == pytest.approx(2 * np.pi * 0.68, rel=0.01)


def test_each_group_is_held_against_the_reference_and_a_tiny_one_is_withheld(study, add):
    groups = ["volunteer"] * 5 + ["mild"] * 5 + ["severe"] * 5 + ["rare"] * 4
    added_kpa = {"volunteer": 0, "mild": 0.3, "severe": 40, "rare": 500}
    files = {f"P{n}_1_L.csv": walk_file(LOADS + n % 5 + added_kpa[group]) for n, group in enumerate(groups)}
    add(files | {"sheet.csv": "participant,group\n" + "".join(f"P{n},{group}\n" for n, group in enumerate(groups))})
    shown = opened(study, by="group")
    result = shown.result
    assert (result.levels, result.leading().level, len(result.people)) == (["mild", "severe"], "severe", 15)
    assert result.leading().p_adjusted == pytest.approx(16 * result.leading().p, rel=0.01)
    assert not result.leading("mild").significant
    assert "fewer than 5 people: 1 value of group (4 people)" in result.notes[0]
    assert "“severe”, each against volunteers" in DIFFERENCES.methods(shown).sentences[0]
    assert "rare" not in str(DIFFERENCES.document(shown))
