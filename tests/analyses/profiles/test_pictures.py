from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.pipeline import running
from tests.builders import recording
from tests.pipeline.test_flags import pedar

HEEL = 10
MTH1 = 69


def walk_with_peak(sensor, peak_kpa):
    """Every step alike, so that each sensor's mean peak is known."""
    stance = (np.arange(50) - 10) / 30
    roll = np.where((stance > 0) & (stance < 1), np.sin(np.pi * stance), 0)
    peaks_kpa = np.where(np.arange(99) == sensor, peak_kpa, 40)
    return pedar(np.tile(np.outer(roll, peaks_kpa), (8, 1)).round(3))


@pytest.fixture
def analysis_id(study, add):
    """Six people load the heel, five MTH1, and three a toe."""
    sensors = [HEEL] * 6 + [MTH1] * 5 + [90] * 3
    add({f"P{n}_1.asc": walk_with_peak(sensor, 400 + 10 * n) for n, sensor in enumerate(sensors)})
    return running.run(study, PROFILES, ProfileRequest(method=Method(k=3)), review=False)


def test_a_profile_s_picture_is_its_members_mean_and_needs_five_people(study, analysis_id):
    result = running.load(study, PROFILES, analysis_id)
    assert [cluster.people for cluster in result.clusters] == [6, 5, 3]
    assert list(result.pictures) == [1, 2]
    for number, sensor, mean_kpa in ((1, HEEL, 425), (2, MTH1, 480)):
        expected = np.where(np.arange(99) == sensor, mean_kpa, 40)
        assert result.pictures[number].picture.values == pytest.approx(expected, rel=1e-3)


def test_the_report_follows_the_address(study, analysis_id):
    def overview(opened):
        return PROFILES.document(opened).sections[0]

    opened = PROFILES.open(study, analysis_id, {"feet": "peaks"})
    captions = [picture.caption for picture in overview(opened).pictures[0]]
    assert captions[:2] == ["Mean of 6 feet, up to 425 kPa", "Mean of 5 feet, up to 480 kPa"]
    assert overview(replace(opened, view={})).scale == "pressure"


def test_eight_sensors_give_no_picture(study, add):
    add({f"P{n}_1_L.csv": recording(n) for n in range(12)})
    opened = PROFILES.open(study, running.run(study, PROFILES, ProfileRequest(), review=False), {"feet": "peaks"})
    assert opened.result.pictures == {}
    assert "Mean of" not in str(PROFILES.document(opened))


def test_the_switch_survives_a_reload(dashboard, study, analysis_id):
    page = dashboard(study)
    page.get_by_role("link", name="Profiles", exact=True).first.click()
    page.get_by_text("Members' mean picture").click()
    expect(page.get_by_text("Mean of 6 feet, up to 425 kPa")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Mean of 5 feet, up to 480 kPa")).to_be_visible()
