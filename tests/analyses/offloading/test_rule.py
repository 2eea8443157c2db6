"""The rule at its edges, on numbers alone."""

from dataclasses import replace

import pytest

from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.method.rule import Marked, judge
from plantar_dash.analyses.offloading.method.types import Sensor, Walk
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.numerics.estimates import Estimate

USUAL = ClinicSettings()


def sensor(region, peak_kpa, x_mm=0, **changes):
    place = Estimate(peak_kpa, peak_kpa - 5, peak_kpa + 5)
    return replace(Sensor(region, (x_mm, 0), 12, 0, peak_kpa, peak_kpa, peak_kpa, place), **changes)


def walk(*more_sensors, contact_s=0.7, **peaks_kpa):
    """A sensor for each region, with an interval of 5 kPa either way."""
    sensors = {region: sensor(region, peak, 100) for region, peak in ({"MTH2": 100} | peaks_kpa).items()}
    peaks = {region: one.place for region, one in sensors.items()}
    return Walk(peaks, contact_s, sensors=sensors | dict(enumerate(more_sensors)))


def judged(before, after, settings=USUAL, **marked):
    return judge(before, after, Marked(**marked), settings)


@pytest.mark.parametrize(
    ("before_kpa", "after_kpa", "verdict", "close"),
    [
        (250, 199.9, "met", True),
        (250, 200, "not met", True),
        (400, 280, "met", True),
        (400, 280.1, "not met", True),
        (400, 201, "met", False),
        (250, 194, "met", False),
        (250, 206, "not met", False),
    ],
)
def test_the_lines(before_kpa, after_kpa, verdict, close):
    found = judged(walk(Heel=before_kpa), walk(Heel=after_kpa))
    assert (found.verdict, found.sites[0].close) == (verdict, close)


def test_no_number_is_rounded_across_its_line():
    (site,) = judged(walk(Heel=400), walk(Heel=280.1)).sites
    assert (wording.change(site, USUAL), wording.kpa(199.97, USUAL)) == ("fell 29.9%", "199.9")


def test_sites_are_the_marked_places_and_those_over_the_limit_or_else_the_highest():
    def sites(before, **marked):
        return {site.region: site.why for site in judged(before, before, **marked).sites}

    assert sites(walk(MTH1=199, Heel=200)) == {"Heel": ("over the limit",)}
    assert sites(walk(MTH1=150, Heel=180)) == {"Heel": ("highest",)}
    assert sites(walk(MTH1=150, Heel=180), sites={"MTH1": ["ulcer"]}) == {"MTH1": ("ulcer",)}
    assert list(sites(walk(Heel=180), sites={"Hallux": ["ulcer"]}, gone=["Hallux"])) == ["Hallux", "Heel"]


def test_the_clinics_own_limit_and_fall_decide():
    pair = walk(Heel=400), walk(Heel=295)
    settings = [USUAL, ClinicSettings(fall=0.25), ClinicSettings(limit_kpa=300)]
    assert [judged(*pair, one).verdict for one in settings] == ["not met", "met", "met"]


def test_a_site_set_aside_is_not_judged_but_may_not_get_worse():
    before = walk(MTH1=300, Heel=300)
    aside = {"Heel": "thick skin"}
    assert judged(before, walk(MTH1=150, Heel=300), set_aside=aside).verdict == "met"
    assert judged(before, walk(MTH1=150, Heel=350), set_aside=aside).verdict == "not met"
    assert judged(walk(Heel=300), walk(Heel=300), set_aside=aside).verdict == "not assessable"


@pytest.mark.parametrize(("was_kpa", "is_kpa", "verdict"), [(205, 209, "met"), (205, 211, "not met"), (90, 199, "met")])
def test_a_place_in_a_site_must_be_over_the_limit_and_beyond_its_interval(was_kpa, is_kpa, verdict):
    assert judged(walk(sensor("Heel", was_kpa), Heel=400), walk(sensor("Heel", is_kpa), Heel=250)).verdict == verdict


DOUBTS = {
    "faulty": lambda after: replace(after, sensors=after.sensors | {0: sensor("MTH2", 0, faults={"faulty"})}),
    "saturated": lambda after: replace(after, sensors=after.sensors | {0: sensor("MTH2", 90, faults={"saturated"})}),
    "stuck": lambda after: replace(after, sensors=after.sensors | {0: sensor("MTH2", 90, faults={"stuck"})}),
    "silent": lambda after: replace(after, sensors=after.sensors | {0: sensor("MTH2", 40, swing_kpa=0)}),
    "lost values": lambda after: replace(after, sensors=after.sensors | {0: sensor("MTH2", 90, steps=9)}),
    "drops out": lambda after: replace(
        after, sensors=after.sensors | {0: sensor("MTH2", 90, quiet_steps=8, loaded_kpa=270)}
    ),
    "slower": lambda after: replace(after, contact_s=0.771),
    "sparse": lambda after: replace(after, covers_sole=False),
}


@pytest.mark.parametrize("kind", DOUBTS)
def test_a_doubt_withholds_met_and_leaves_a_failure(kind):
    other = sensor("MTH2", 90)
    before = walk(other, Heel=300)
    relieved, unrelieved = (judged(before, DOUBTS[kind](walk(other, Heel=peak))) for peak in (150, 290))
    assert (relieved.verdict, unrelieved.verdict) == ("not assessable", "not met")
    assert [doubt.kind for doubt in relieved.doubts] == [kind]
    assert len(wording.doubts(relieved.doubts)) == 1
    with_aperture = judged(before, DOUBTS[kind](walk(other, Heel=150)), apertures=["MTH2"])
    assert with_aperture.verdict == ("met" if kind == "silent" else "not assessable")


def test_what_is_no_doubt():
    never_loaded = sensor("MTH2", 0, quiet_steps=12)
    sometimes_loaded = sensor("MTH2", 15, quiet_steps=6, loaded_kpa=30)
    before = walk(never_loaded, sometimes_loaded, sensor("MTH2", 12), Heel=300)
    after = walk(never_loaded, sometimes_loaded, sensor("MTH2", 4), Heel=150, contact_s=0.77)
    assert judged(before, after).verdict == "met"


@pytest.mark.parametrize(("x_mm", "verdict"), [(0, "met"), (95, "not assessable")])
def test_on_a_matrix_a_faint_cell_may_go_silent_unless_it_lies_beside_a_load(x_mm, verdict):
    before, after = (walk(sensor("Heel", rim, x_mm), Heel=peak) for rim, peak in ((40, 300), (0, 150)))
    assert judged(before, replace(after, pitch_mm=5)).verdict == verdict


def test_a_fall_from_a_peak_that_was_cut_off_proves_no_failure():
    before = walk(sensor("Heel", 600, faults={"saturated"}), Heel=600)
    assert judged(before, walk(sensor("Heel", 450), Heel=450)).verdict == "not assessable"


def test_a_marked_site_without_a_reading_is_not_relieved():
    marked = {"sites": {"Hallux": ["ulcer"]}}
    assert judged(walk(Heel=300), walk(Heel=150), **marked).verdict == "not assessable"
    assert judged(walk(Hallux=0), walk(Hallux=0), **marked).verdict == "not assessable"


@pytest.mark.parametrize(
    ("faint_kpa", "neighbours_kpa", "verdict"),
    [
        (15, 45, "met"),
        (15, 120, "not assessable"),
        (25, 45, "not assessable"),
        (25, 120, "not assessable"),
        (60, 20, "not assessable"),
    ],
)
def test_a_silent_sensor_is_a_doubt_unless_it_bore_less_than_an_insole_reports(faint_kpa, neighbours_kpa, verdict):
    def with_sensor(own_kpa, others_kpa, heel_kpa):
        neighbours = [sensor("MTH2", others_kpa, x_mm) for x_mm in (-20, -10, 10, 20)]
        return walk(sensor("MTH2", own_kpa), *neighbours, Heel=heel_kpa)

    assert judged(with_sensor(faint_kpa, 80, 300), with_sensor(0, neighbours_kpa, 150)).verdict == verdict


def row_of_cells(*peaks_kpa):
    cells = [sensor("Heel", peak, 5 * column, cell=(0, column)) for column, peak in enumerate(peaks_kpa)]
    return replace(walk(*cells, Heel=max(peaks_kpa)), pitch_mm=5)


def test_a_peak_that_slid_by_a_cell_is_no_new_hot_spot_but_one_further_off_is():
    before = row_of_cells(300, 450, 190, 100, 100)
    assert judged(before, row_of_cells(120, 200, 270, 110, 60)).verdict == "met"
    assert judged(before, row_of_cells(120, 200, 110, 270, 60)).verdict == "not met"
