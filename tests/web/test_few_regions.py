"""An insole that lacks a region, or gives one force per foot, through the analyses and every page."""

import numpy as np
import pytest

from plantar_dash.analyses.measures.measuring import measure_feet
from plantar_dash.analyses.person.follow_up import change_section
from plantar_dash.analyses.person.hot_spots import headline
from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.person.views import view_person, view_visits
from plantar_dash.analyses.person.visits import visits
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import running
from plantar_dash.pipeline.roster import roster
from plantar_dash.web.app import PAGES
from tests.builders import HEADER, text_of
from tests.readers.test_insole_kinds import loadsol
from tests.web.test_pages import check

TIME_S = np.arange(400) / 50


def steps(peak, later_s=0.0):
    """A contact of 0.6 s every second."""
    moment_s = (TIME_S - later_s) % 1
    return np.where(moment_s < 0.6, peak * np.sin(np.pi * moment_s / 0.6), 0)


def check_pages(study):
    for path in PAGES:
        if not path.startswith("/upload/"):
            check(study, path)
    return " ".join(participant_report(study, roster(study)[0]).sections[0].lead)


def test_one_force_a_foot_gives_force_and_timing_but_no_picture_or_profile(study, add):
    add({f"P1_{n}.txt": loadsol(TIME_S, steps(700 + n), steps(600 + n, 0.5)) for n in (1, 2)})
    (visit, later) = visits(roster(study)[0])
    (left, _), left_out = measure_feet(study, visit.feet)
    assert not left_out
    assert left.timing.stride_s.mean == pytest.approx(1)
    view = view_person(study, [visit]).shown
    assert headline(view) == "The highest force is at the left foot: 701 N."
    assert [foot.picture for foot in view.measured] == [None, None]
    assert change_section(*view_visits(study, [visit, later])).lead[0].startswith("Left: the peak changed by +1 N.")
    with pytest.raises(Refused, match="one force for the whole foot"):
        running.run(study, PROFILES, ProfileRequest(), review=False)
    assert "There is no verdict" in check_pages(study)


def test_an_insole_without_a_midfoot_sensor_has_measures_and_profiles(study, add):
    header = [name for name in HEADER if "Lateral" not in name]
    peaks_kpa = np.random.default_rng(0).uniform(50, 150, (4, 7))
    peaks_kpa[:, -1] = 180
    tables = [np.column_stack([TIME_S, *map(steps, own)]).round(2).tolist() for own in peaks_kpa]
    add({f"P{n}_1_L.csv": text_of([header, *rows]) for n, rows in enumerate(tables, 1)})
    running.run(study, PROFILES, ProfileRequest(), review=False)
    view = view_person(study, visits(roster(study)[0])).shown
    assert len(view.feet[0].features.mean_rpp) == 7
    assert view.measured[0].region("Lateral midfoot") is None
    assert check_pages(study).startswith("The highest pressure is at the left heel: 180 kPa. There is no verdict")
