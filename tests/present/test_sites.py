"""A site is drawn on the right foot and in the right place, and the study's limit reaches words and colours."""

import numpy as np
import plotly.graph_objects as go

from plantar_dash.analyses.person import hot_spots
from plantar_dash.analyses.person.pressure import visit_picture
from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.analyses.thermal.documents import person as thermal_person
from plantar_dash.analyses.thermal.finding import ThermalRequest
from plantar_dash.analyses.thermal.visits import visits
from plantar_dash.model.clinic import ClinicSettings, Event, Site
from plantar_dash.model.places import MIDDLES, region_at
from plantar_dash.model.regions import REGIONS
from plantar_dash.pipeline.roster import member_called, roster
from plantar_dash.present.sensor_traces import PlacedFoot
from plantar_dash.study import clinic, events, sites
from tests.analyses.measures.walks import as_file, walk
from tests.analyses.offloading import cases
from tests.analyses.person.walks import opened, varied
from tests.analyses.thermal.test_finding import matrix

THERMOGRAMS = {f"P1_2025-02-28_{side}.csv": matrix(side, ord(side), level_c=25) for side in "LR"}


def marks(figure):
    go.Figure(figure)
    traces = [trace for trace in figure["data"] if trace.get("name") == "Sites"]
    return {text: (x, y) for one in traces for text, x, y in zip(one["text"], one["x"], one["y"], strict=True)}


def test_a_click_anywhere_in_a_region_is_drawn_on_that_regions_sensors(study, real_data, tmp_path):
    case = cases.CASES["small sensors over the limit, and 2 cm² under it"]
    cases.import_cases(study, [case], real_data, tmp_path)
    measures = opened(study).shown.measures("right")
    placed = PlacedFoot(measures.picture, "right", shift_mm=40)
    assert [region_at(MIDDLES[region]) for region in REGIONS] == list(REGIONS)
    for place in map(tuple, np.random.default_rng(0).random((60, 2))):
        point_mm = placed.site_mm(Site(0, "", "right", region_at(place), "ulcer", place))
        (drawn_in,) = measures.picture.region_of[(placed.centres_mm == point_mm).all(axis=-1)]
        assert measures.picture.region_names[drawn_in] == region_at(place)


def test_the_report_shows_each_site_on_its_own_foot_in_pressure_and_temperature(study, add):
    steps = varied(walk(16))
    add({"P1_1_L.csv": as_file(steps), "P1_1_R.csv": as_file(0.5 * steps)} | THERMOGRAMS)
    for side in ("left", "right"):
        for region in ("MTH1", "MTH5"):
            sites.add(study, Site(0, "p1", side, region, "callus"))
    report = participant_report(study, roster(study)[0])
    pictures = [picture for section in report.sections for row in section.pictures for picture in row]
    pressure, soles, difference = (marks(picture.figure) for picture in pictures)

    def left_to_right(found):
        return [text.removeprefix("callus, ") for text in sorted(found, key=found.get)]

    assert left_to_right(pressure) == ["left MTH5", "left MTH1", "right MTH1", "right MTH5"]
    assert left_to_right(soles) == ["right MTH5", "right MTH1", "left MTH1", "left MTH5"]  # Seen from below.
    assert difference["callus, right MTH1"] == difference["callus, left MTH1"] < difference["callus, left MTH5"]

    clinic.change(study, ClinicSettings(limit_kpa=333))
    view = opened(study).shown
    assert "333 kPa limit" in hot_spots.limit_words(view)
    assert 333 in visit_picture(view, 300).figure["data"][-1]["marker"]["colorbar"]["tickvals"]


def test_a_thermogram_takes_only_the_amputations_that_came_before_it(study, add):
    add(THERMOGRAMS)

    def state():
        visit = visits(study, member_called(study, "P1").of_kind("thermogram"))[0][0]
        return thermal_person.verdict(visit), THERMAL.select(study, ThermalRequest(features_only=True)).fingerprint

    whole = state()
    for later in ("2025-03-01", "2025"):
        events.add(study, Event(0, "p1", "amputation", later, "right", extent="forefoot"))
    assert state() == whole
    events.add(study, Event(0, "p1", "amputation", "2024", "left", extent="big toe"))
    (_, basis), fingerprint = state()
    assert "the left foot has a recorded amputation (big toe)" in basis
    assert fingerprint != whole[1]
