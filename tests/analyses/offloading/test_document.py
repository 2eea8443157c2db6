import re

import numpy as np
import plotly.graph_objects as go
import pytest

from plantar_dash.analyses.offloading.checking import choose_pair, fitting_of
from plantar_dash.analyses.offloading.document import handout_html
from plantar_dash.analyses.offloading.figures import FootDrawing, difference_picture
from plantar_dash.analyses.offloading.lines import lines_of
from plantar_dash.analyses.offloading.pages import fitting as page
from plantar_dash.analyses.person.report import participant_report
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import clinic, fittings
from plantar_dash.web.app import render_page
from tests.analyses.offloading.cases import CASES, Case, import_cases
from tests.analyses.offloading.strides import Pedar


def right_foot(study, participant):
    return fitting_of(study, member_called(study, participant)).feet[-1]


def test_the_difference_is_each_sensor_s_after_minus_before(cases_study):
    toes = right_foot(cases_study, "C07")
    change_kpa = difference_picture(toes.before, toes.after).values
    assert change_kpa[[91, 86]] == pytest.approx([-300, 70], abs=0.5)

    matrix = right_foot(cases_study, "C12")
    change_kpa = difference_picture(matrix.before, matrix.after).values
    assert np.nanmin(change_kpa) == pytest.approx(-0.25 * np.nanmax(matrix.before.comparable_picture.values), rel=0.02)
    assert difference_picture(toes.before, matrix.after) is None


def test_a_sensor_is_warm_exactly_when_it_is_over_the_limit(cases_study):
    foot = right_foot(cases_study, "C01")
    peaks_kpa = foot.after.comparable_picture.values
    for limit_kpa in (188.0, 191.0, 259.9, 260.1):
        settings = ClinicSettings(limit_kpa=limit_kpa)
        figure = FootDrawing(foot.side, [foot.after], [], settings).after(foot, lines_of(foot, settings))
        warm = [trace for trace in figure["data"] if (hexes := trace.get("fillcolor")) and hexes[1:3] > hexes[5:7]]
        assert sum(trace["x"].count(None) + 1 for trace in warm) == np.sum(peaks_kpa >= limit_kpa)
    go.Figure(figure)


def test_a_hot_spot_within_a_relieved_site_has_its_own_line_and_pin(cases_study):
    foot = right_foot(cases_study, "C07")
    lines = lines_of(foot, ClinicSettings())
    assert [(line.before, line.after, line.tone) for line in lines] == [
        ("400", "275", "success"),
        ("205", "275", "danger"),
    ]
    figure = FootDrawing(foot.side, [foot.after], [], ClinicSettings()).after(foot, lines)
    leaders = [trace for trace in figure["data"] if trace["mode"] == "lines+markers"]
    pointed_mm = sorted(point for trace in leaders for point in zip(trace["x"][::3], trace["y"][::3], strict=True))
    assert np.allclose(pointed_mm, sorted(foot.after.sole.centres_mm[[91, 86]].tolist()), atol=0.1)


def test_the_report_follows_the_chosen_pair_and_the_limit_and_names_nobody_else(study, real_data, tmp_path):
    import_cases(study, [CASES["two feet, and a second round"], CASES["eight sensors"]], real_data, tmp_path)
    member = member_called(study, "C14")
    choose_pair(study, member, "baseline", "round1")
    clinic.change(study, ClinicSettings(limit_kpa=305))
    fittings.set_aside(study, member.key, "left", "Heel", "As for C11")
    fittings.advise(study, member.key, "Ask C11.", None)
    (section,) = (one for one in participant_report(study, member).sections if one.title == "Fitting")
    assert section.lead[1].startswith("Right foot: target not met. MTH1 (380 to 310 kPa")
    assert "newer walk" in section.lead[2]
    left, right = (row[2] for row in section.table.rows)
    assert (left, right.endswith("needs under 305")) == ("Set aside: As for another participant", True)
    sheet = re.search(r"<main>.*</main>", handout_html(study, member, fitting_of(study, member)), re.DOTALL)[0]
    assert (sheet.count("another participant"), "C11" in sheet, "newer walk" in sheet) == (2, False, True)


def test_a_handout_is_refused_once_it_would_differ_from_its_page(study, real_data, tmp_path):
    import_cases(study, [CASES["eight sensors"]], real_data, tmp_path)
    member = member_called(study, "C11")
    changes = [
        lambda: clinic.change(study, ClinicSettings(fall=0.25)),
        lambda: choose_pair(study, member, "after", "before"),
        lambda: fittings.advise(study, member.key, "Rest.", None),
    ]
    for change in changes:
        shown = re.search(r"shown=(\w+)", str(render_page(study, page.PATH, f"person={member.handle}")))[1]
        assert "Only the circles are measured" in page.handout(study, member, {"shown": shown})
        change()
        with pytest.raises(Refused, match="changed since the page was drawn"):
            page.handout(study, member, {"shown": shown})


def test_a_page_without_a_second_walk_says_what_to_do(study, add, real_data, tmp_path):
    add({"sheet.csv": "participant,age\nP0,60\n"})
    import_cases(study, [Case("P1", {"own": Pedar({"MTH1": 300}, steps=9)}, "", "")], real_data, tmp_path)
    nobody, baseline = (member_called(study, participant) for participant in ("P0", "P1"))
    assert "No walk in shoes yet" in str(render_page(study, page.PATH, f"person={nobody.handle}"))
    with pytest.raises(Refused, match="no walk in shoes"):
        handout_html(study, nobody, fitting_of(study, nobody))
    shown = str(render_page(study, page.PATH, f"person={baseline.handle}"))
    for words in ("only a baseline", "needs 3 more", "needs 210 or less"):
        assert words in shown
    assert "We cannot tell yet" in handout_html(study, baseline, fitting_of(study, baseline))
