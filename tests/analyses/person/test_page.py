"""What a person's page opens on, and what it says."""

from dataclasses import replace

import numpy as np
import pytest

from plantar_dash.analyses.person import follow_up, hot_spots, pressure
from plantar_dash.analyses.person.views import view_visits
from plantar_dash.analyses.person.visits import visit_titles, visits
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.roster import roster
from plantar_dash.present.pressure_scale import scale_for
from tests.analyses.measures.walks import LOADS, as_file, walk
from tests.analyses.offloading.strides import SENSORS, Pedar
from tests.analyses.person.walks import PARTLY_BLIND, UNFIT, opened, varied, with_peaks
from tests.web.test_pages import check

TABS = ["/participants/person", "/participants/person/walking", "/participants/person/follow-up"]
NO_ALL_CLEAR = UNFIT | PARTLY_BLIND | {"2 cm²": lambda measures: with_peaks(measures, {}, dense=False)}


def planted(view, left, right):
    return replace(view, measured=[*map(with_peaks, view.measured, (left, right))])


def said(view):
    return f"{hot_spots.headline(view)} {hot_spots.limit_words(view)}".strip()


def test_hot_spots_are_ranked_over_both_feet(view):
    view = planted(view, {"MTH1": 260, "Heel": 150}, {"Hallux": 310, "Heel": 200})
    assert said(view) == (
        "The highest pressure is at the right hallux: 310 kPa, over the 200 kPa limit. "
        "Also over the limit: left MTH1 (260 kPa) and right heel (200 kPa)."
    )
    places = [row[0] for row in pressure.hot_spot_table(view).rows]
    assert places[:4] == ["1. Right hallux", "2. Left MTH1", "3. Right heel", "4. Left heel"]


@pytest.mark.parametrize(("peak_kpa", "verdict"), [(150, "under"), (197, "close to"), (200, "at"), (201, "over")])
def test_the_verdict_allows_for_how_steps_vary(view, peak_kpa, verdict):
    assert said(planted(view, {"Heel": peak_kpa}, {})).endswith(f"{peak_kpa} kPa, {verdict} the 200 kPa limit.")


@pytest.mark.parametrize("reason", NO_ALL_CLEAR)
def test_a_doubt_about_the_lower_foot_rules_out_an_all_clear(view, reason):
    left, right = planted(view, {"Heel": 150}, {}).measured
    words = said(replace(view, measured=[left, NO_ALL_CLEAR[reason](right)]))
    assert words.startswith("The highest pressure is at the left heel: 150 kPa. There is no verdict")
    assert reason in words


def test_a_foot_that_cannot_be_analysed_rules_out_an_all_clear(view):
    assert "no verdict" in said(replace(view, measured=planted(view, {}, {}).measured[:1]))


def test_a_visit_pools_its_trials(study, add):
    trials = {"P1_1_L.csv": walk(12), "P1_2_L.csv": walk(7, loads=2.5 * LOADS)}
    add({name: as_file(varied(values)) for name, values in trials.items()})
    correcting.correct_recording(study, 2, {"session": "1", "trial": "2"})
    (measures,) = opened(study).shown.measured
    assert measures.steps == 10 + 5
    assert measures.region("Heel").peak_kpa.mean == pytest.approx((10 * 200 + 5 * 500) / 15, rel=0.01)


def test_a_mixed_recording_is_two_visits_and_opens_on_the_walk(study, add):
    standing = np.tile(0.3 * LOADS, (3000, 1))
    add({"P1_1_L.csv": as_file(varied(np.vstack([standing, walk(12)])))})
    assert list(visit_titles(visits(roster(study)[0]))) == ["1-standing", "1-walking"]
    assert "The highest pressure is at the left heel: 200 kPa." in said(opened(study).shown)
    stand = opened(study, "1-standing").shown
    assert "Standing, the highest pressure is at the left heel: 60 kPa." in said(stand)
    assert "integral" not in str(pressure.measures_section(stand).table)


@pytest.mark.parametrize(
    ("unit", "words"),
    [("N", "The highest force is at the left heel: 200 N."), ("raw", "readings are at the left heel.")],
)
def test_newtons_and_raw_values_are_never_shown_as_kpa(study, add, unit, words):
    add({"P1_1_L.csv": as_file(varied(walk()), unit)})
    view = opened(study).shown
    assert words in said(view)
    assert "kPa" not in str([pressure.visit_picture(view, 400), pressure.measures_section(view)])
    for tab in TABS:
        check(study, tab)


def test_each_region_is_followed_over_the_visits(study, add):
    add({f"P1_{session}_L.csv": as_file(varied(walk(loads=LOADS / session))) for session in (1, 2)})
    views = view_visits(study, visits(roster(study)[0]))
    (section,) = follow_up.regions_over_time_sections(views)
    (cells,) = section.pictures[0][0].figure["data"]
    assert cells["text"][cells["y"].index("Heel")] == ["200", "100"]
    assert follow_up.change_section(*views).lead == ["Left foot: the largest change is at the heel, with 100 kPa less."]
    assert follow_up.peak_change(*views)[0] == "The highest pressure fell from 200 kPa to 100 kPa on the left."
    assert follow_up.peak_change(*views[::-1])[0] == "The highest pressure was 100 kPa against 200 kPa on the left."
    assert follow_up.change_section(views[0], views[0]).lead == ["Left foot: no region has changed."]


def test_a_peak_under_a_faulty_sensor_is_not_said_to_have_fallen(study, add, real_data):
    add({f"P1_{n}.asc": Pedar({"MTH1": 300}, time=f"1{n}.00").text(real_data, n) for n in (1, 2)})
    later = roster(study)[0].entries[-1]
    correcting.correct_recording(study, later.id, {"faulty": tuple(number - 1 for number in SENSORS["MTH1"][:-1])})
    headline, doubt, *_ = follow_up.peak_change(*view_visits(study, visits(roster(study)[0])))
    assert headline.startswith("The highest pressure went from 300 kPa")
    assert doubt == "A sensor is faulty, so the load there is not known."


def test_barefoot_stands_beside_in_shoe_on_one_scale(study, real_data):
    files = [("P1_1_L.asf", "insole/fscan/SubjP01L.asf"), ("P1.lst", "plate/pressure/emed_test.lst")]
    import_files(study, [(name, real_data / path) for name, path in files])
    view = opened(study)
    assert [one.visit.set.in_shoe for one in view.pictured] == [True, False]
    in_shoe, barefoot = (pressure.visit_picture(one, 400).figure["data"][0] for one in view.pictured)
    assert (in_shoe["zmax"], in_shoe["colorscale"]) == (barefoot["zmax"], barefoot["colorscale"])
    assert "limit" not in hot_spots.headline(view.beside)
    for tab in TABS:
        check(study, tab)


def test_the_colour_turns_warm_at_the_limit_whoever_is_shown():
    scale = scale_for("kPa", [30], 200)
    assert scale == scale_for("kPa", [1500], 200)
    for peak_kpa in (0, 100, 199.9, 200, 400, 600):
        red, _green, blue = bytes.fromhex(scale.colour(peak_kpa)[1:])
        assert (red > blue) == (peak_kpa >= 200)
