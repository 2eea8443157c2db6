"""Reports and slides name nobody, and describe no fewer than five people."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from plantar_dash import analyses
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import report as documents
from plantar_dash.analyses.profiles.documents import tables
from plantar_dash.analyses.profiles.finding import ProfileRequest, load_profiles
from plantar_dash.analyses.sway.documents import patterns
from plantar_dash.model.participant import Participant
from plantar_dash.pipeline import correcting, running
from plantar_dash.pipeline.roster import roster
from plantar_dash.present.html import render
from plantar_dash.study import recordings, results
from tests.builders import recording


def latest(study, kind):
    return analyses.called(kind).open(study, results.own_latest(study, kind).id)


def loaded(study, kind):
    return latest(study, kind).result


def report_of(study, kind, result):
    return analyses.called(kind).document(replace(latest(study, kind), result=result))


def with_a_group_of(result, size, **details):
    chosen = list(result.people)[:size]
    people = {key: replace(result.people[key], group="rare", **details) for key in chosen}
    return replace(result, people=result.people | people)


def test_each_detail_needs_five_people_who_have_it():
    people = [Participant(str(n), age_years=60 + n, weight_kg=80 if n else None, sex="f") for n in range(5)]
    assert tables.description(people) == [5, "5 f, 0 m", "62 ± 2", "–", "–", "–"]
    assert tables.description(people[:4]) == [4, "–", "–", "–", "–", "–"]


def test_the_study_report_gives_counts(study, add):
    sheet = "participant,group,age,weight\n" + "".join(f"ZQ{n},patient,93,187\n" for n in range(3))
    feet = {f"ZQ{n}_1_{side}.csv": recording(2 * n + i) for n in range(4) for i, side in enumerate("LR")}
    add(feet | {"sheet.csv": sheet})
    correcting.correct_recording(study, recordings.entries(study)[-1].id, {"excluded": "drunk on arrival"})
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    stored, result = results.get(study, None, result_id), load_profiles(study, result_id)
    *sections, _methods = documents.study_report(study, stored, result, out_of_date=False).sections
    assert sections[-1].table.rows == [["1 foot", "Excluded by staff."]]
    for section in sections:
        assert not re.search(r"ZQ\d|drunk", str(section))
        assert not re.search(r"\b(93|187)\b", f"{section.lead} {section.table}")
        assert section.scale is None, "No foot is drawn for fewer than five people"
    assert "drunk on arrival" in str(documents.all_tables(study, stored, result)["Exclusions"])


@pytest.mark.parametrize("kind", ["sensors", "gait", "thermal", "warming", "sway"])
def test_a_companion_report_names_nobody(demo, kind):
    text = str(report_of(demo, kind, loaded(demo, kind)))
    assert [member.person.id for member in roster(demo) if re.search(rf"\b{member.person.id}\b", text)] == []


@pytest.mark.parametrize("kind", ["thermal", "warming"])
@pytest.mark.parametrize("size", [4, 5])
def test_a_groups_temperatures_need_five_people(demo, kind, size):
    report = report_of(demo, kind, with_a_group_of(loaded(demo, kind), size))
    rows = [row for one in report.sections if one.table for row in one.table.rows if "rare" in str(row[0]).lower()]
    has_figures = any(re.search(r"\d\.\d", str(row)) for row in rows)
    assert has_figures == ("rare" in report.sections[0].lead[0].lower()) == (size == 5)


@pytest.mark.parametrize("kind", ["thermal", "warming"])
def test_a_report_of_none_but_small_groups_still_opens(demo, kind):
    result = loaded(demo, kind)
    alone = replace(result, people={key: replace(person, group=key) for key, person in result.people.items()})
    assert "No group has enough people" in render(report_of(demo, kind, alone))


def test_sway_counts_people_and_not_their_slots(demo):
    result = loaded(demo, "sway")
    unknown = {key: replace(person, age_years=None) for key, person in result.people.items()}
    result = with_a_group_of(replace(result, people=unknown), 4)
    aged = {key: replace(result.people[key], age_years=111.0 + n) for n, key in enumerate(list(unknown)[:4])}
    result = replace(result, people=result.people | aged)
    section = next(one for one in report_of(demo, "sway", result).sections if one.title.startswith("Who"))
    assert "rare" not in str(section)
    age = section.table.columns.index("Age (years)")
    assert {row[age] for row in section.table.rows} == {None}
    assert any(
        row[age]
        for row in analyses.called("sway").tables(replace(latest(demo, "sway"), result=result))["Patterns"].rows
    )


def test_the_sway_report_draws_no_pattern_of_fewer_than_five_people(study, add, command):
    for person in range(7):
        path_mm = np.random.default_rng(person).normal(0, 0.3, (550, 2)).cumsum(axis=0)
        trial = pd.DataFrame(path_mm, index=np.arange(550) / 50, columns=["COP ML [mm]", "COP AP [mm]"])
        add({f"Zq{person}_1.csv": trial.to_csv(index_label="time [s]")})
    command("sway", "--study", study.folder, "--k", "3")
    result = loaded(study, "sway")
    sway = patterns
    run = result.runs[0]
    owners = [result.trials[trial].entry.label.participant for trial in result.slotting(run).trials]

    def drawn(labels):
        relabelled = replace(result, runs=[replace(run, labels=[labels[int(owner[-1])] for owner in owners])])
        titles = ("What each pattern looks like", "How far and how fast each pattern sways")
        sections = [one for one in sway.document(relabelled, {}).sections if one.title in titles]
        return [set(re.findall(r"Pattern (\d)", str(one.pictures))) for one in sections]

    assert drawn([1, 1, 1, 1, 1, 0, 2]) == [{"2"}, {"2"}]
    assert drawn([1, 1, 1, 1, 0, 0, 2]) == [set(), set()]
