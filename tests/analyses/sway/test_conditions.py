import re

import openpyxl
import pandas as pd
import pytest
from dash import dcc, html
from scipy.stats import ttest_rel

from plantar_dash.analyses.sway.method.conditions import cells_of, contrasts_of
from plantar_dash.cli import main
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.web.app import render_page
from tests.readers.standing import cop_table

PUBLISHED = {"area_cm2": "COParea", "velocity_cm_s": "COPvelo", "mean_frequency_hz": "COPmfreq"}


def add_trials(add, rows):
    """Each row is a person, a group, a surface and how far the trial sways."""
    files = {f"take{n}.csv": cop_table("time [s],COP ML [mm],COP AP [mm]", size=row[-1]) for n, row in enumerate(rows)}
    lines = [f"take{n}.csv,{person},{group},{surface}\n" for n, (person, group, surface, _) in enumerate(rows)]
    add(files | {"trials.csv": "file,participant,group,surface\n" + "".join(lines)})


def small_cohort(add):
    rows = [(f"Zq{n}", "ab"[n % 2], "firm", 1 + n / 10) for n in range(6)]
    rows += [(f"Zq{n}", "ab"[n % 2], "foam", 3 + n / 5) for n in range(6)]
    rows += [(f"Zq{n}", "ab"[n % 2], "wobbleboard", 6 + n / 4) for n in range(4)]
    rows += [("Zq0", "a", "wobbleboard", 7.1), ("Zq0", "a", "wobbleboard", 7.2), ("Zq1", "b", "", 2.05)]
    add_trials(add, rows)


def test_the_real_cohort_agrees_with_pandas_on_the_published_values(study, real_data, command):
    sheet = real_data / "sway" / "bds" / "BDSinfoCOP.txt"
    files = sorted((real_data / "sway" / "bds-cop").glob("BDS*.csv"))
    import_files(study, files_under([*files, sheet]))
    out = command("sway", "--study", study.folder, "--measures-only")[1]

    trials = pd.read_csv(sheet, sep="\t")
    trials = trials[trials.Trial.isin([path.stem for path in files])]
    people = trials.groupby(["Vision", "Surface", "Subject"])[list(PUBLISHED.values())].mean()
    conditions = [(one["condition"]["Vision"], one["condition"]["Surface"]) for one in out["conditions"]]
    assert conditions == [("Open", "Firm"), ("Closed", "Firm"), ("Open", "Foam"), ("Closed", "Foam")]
    for condition, found in zip(conditions, out["conditions"], strict=True):
        assert (found["people"], found["trials"]) == (36, 38)
        for ours, theirs in PUBLISHED.items():
            expected = people.loc[condition, theirs].quantile([0.25, 0.5, 0.75]).tolist()
            assert list(found[ours].values()) == pytest.approx(expected, rel=1e-5)

    assert len(out["contrasts"]) == 6
    uncorrected = []
    for found in out["contrasts"]:
        means = people[PUBLISHED[found["measure"]]].groupby(["Subject", found["factor"]]).mean().unstack()
        test = ttest_rel(means[found["value"]], means[found["baseline"]])
        assert found["median"] == pytest.approx(means[found["value"]].median(), rel=1e-5)
        assert [found["low"], found["high"]] == pytest.approx(list(test.confidence_interval()), rel=1e-3)
        uncorrected.append(test.pvalue)
    holm = (pd.Series(sorted(uncorrected)) * [6, 5, 4, 3, 2, 1]).cummax().clip(upper=1)
    assert sorted(one["p"] for one in out["contrasts"]) == pytest.approx(holm.tolist(), rel=1e-3, abs=0)
    assert len({(trial["participant"], trial["trial"]) for trial in out["trials"]}) == 152


def test_measures_alone_are_written_and_the_report_withholds_few_people(study, add, command, tmp_path):
    small_cohort(add)
    for name in ("sway.html", "sway.xlsx"):
        status, out = command("sway", "--study", study.folder, "--measures-only", "--out", tmp_path / name)
    assert (status, out["trials_without_condition"]) == (0, 1)
    assert [(one["people"], one["trials"]) for one in out["conditions"]] == [(6, 6), (6, 6), (4, 6)]
    report = (tmp_path / "sway.html").read_text("utf-8")
    assert "It is larger in 6 of 6 people" in report
    assert not re.search(r"wobbleboard|\bZq[0-5]\b|take\d+\.csv|One person", report)
    people = openpyxl.load_workbook(tmp_path / "sway.xlsx")["People by condition"]
    assert people.max_row == 1 + 16


def test_measures_follow_the_group_and_a_withdrawal(study, add, command):
    small_cohort(add)
    correcting.correct_participant(study, "zq0", {"withdrawn": True})
    out = command("sway", "--study", study.folder, "--measures-only", "--group", "a")[1]
    assert {trial["participant"] for trial in out["trials"]} == {"Zq2", "Zq4"}
    assert {one["p"] for one in out["contrasts"]} == {None}
    assert "does not pick out" in command("sway", "--study", study.folder, "--measures-only", "--set", "x")[1]["error"]


def test_the_page_needs_no_clustering(study, add):
    small_cohort(add)
    assert "foam against firm gives higher area and velocity" in str(render_page(study, "/sway/conditions", ""))


def test_every_repeated_trial_is_drawn_under_its_own_name(study, add):
    add_trials(add, [("P1", "a", surface, 1 + n / 10) for n, surface in enumerate(["firm"] * 3 + ["foam"] * 3)])
    parts = list(html.Div(render_page(study, "/sway/trials", ""))._traverse())
    names = [part.children[0].children for part in parts if isinstance(part, html.Tr)][1:]
    assert names == [f"{surface} ({n} of 3)" for surface in ("firm", "foam") for n in (1, 2, 3)]
    assert sum(isinstance(part, dcc.Graph) for part in parts) == 2 + 6


@pytest.mark.parametrize(
    ("call", "named"),
    [
        ("gait --model m a.csv --out r.html", "--out"),
        ("gait --model m a.csv --sav=n --feet mirrored", "--feet and --save"),
        ("thermal --model m a.csv --save n", "--save"),
        ("thermal --no-model --positive a", "--positive"),
        ("sway --measures-only --k 3", "--k"),
        ("compare methods --distance pairs", "--distance"),
        ("compare groups --balanced", "--balanced"),
        ("user remove ann --role admin", "--role"),
        ("report --participant P1 --out person.XLSX", "cannot end in .xlsx"),
        ("user list ann", "takes no NAME"),
        ("--demo check", "put the command first"),
    ],
)
def test_an_option_that_would_be_ignored_is_a_wrong_call(call, named, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([*call.split(), "--study", str(tmp_path)])
    assert named in capsys.readouterr().err.splitlines()[-1]


def test_two_equal_contrasts_each_have_their_p_doubled():
    opened = [1.0, 2.0, 3.0, 4.0, 5.0]
    closed = [2.0, 2.5, 5.0, 4.5, 7.0]
    trials = [(f"P{n}", ("open",), (value, value)) for n, value in enumerate(opened)]
    trials += [(f"P{n}", ("closed",), (value, value)) for n, value in enumerate(closed)]
    doubled = 2 * ttest_rel(closed, opened).pvalue
    assert [contrast.p for contrast in contrasts_of(cells_of(trials))] == pytest.approx([doubled, doubled])
