from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy import ndimage

from plantar_dash.analyses.thermal.documents import groups, person
from plantar_dash.analyses.thermal.method import asymmetry
from plantar_dash.analyses.thermal.visits import visits
from plantar_dash.demo.thermograms import sole
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.numerics.soles.segmentation import upright_feet
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.roster import member_called
from plantar_dash.present.workbook import workbook
from plantar_dash.study import recordings
from tests.analyses.thermal.test_finding import analysed, cohort
from tests.analyses.thermal.test_method import compared, oval

TOES = ["big toe", "lesser toes"]


@pytest.fixture(scope="module")
def database(real_data):
    """Left and right of each person, the 30 controls first."""
    folders = sorted((real_data / "thermal" / "inaoe").glob("*Group/*"))
    people = [[np.loadtxt(one / f"{one.name}_{side}.csv", delimiter=",") for side in "LR"] for one in folders]
    return [[np.where(foot > 0, foot, np.nan) for foot in feet] for feet in people]


def with_spot(image, row, column):
    """20 mm across on a foot of 250 mm, and 4 °C warmer."""
    rows, columns = np.indices(image.shape)
    return image + 4 * (np.hypot(rows - row, columns - column) <= 0.04 * len(image))


def as_csv(image):
    noisy = image + np.random.default_rng(len(image)).normal(0, 0.05, image.shape)
    return pd.DataFrame(np.nan_to_num(noisy).round(3)).to_csv(header=False, index=False)


def visit_of(study):
    return visits(study, member_called(study, "P1").of_kind("thermogram"))[0][0]


def entry_of(study, side):
    return next(entry for entry in recordings.entries(study, ("thermogram",)) if entry.label.side == side)


def test_small_spots_are_found_in_the_controls(database):
    for seed in range(5):
        random = np.random.default_rng(seed)
        hits = 0
        for left, right in database[:30]:
            feet = {"left": left, "right": right}
            side = random.choice(list(feet))
            depth = ndimage.distance_transform_edt(np.pad(np.isfinite(feet[side]), 1))[1:-1, 1:-1]
            row, column = random.choice(np.argwhere(depth >= 0.04 * len(depth)))
            feet[side] = with_spot(feet[side], row, column)
            flagged = compared(feet["left"], feet["right"][:, ::-1]).flagged
            hits += any(site.warmer == side and abs(site.place[0] - row / len(depth)) < 0.08 for site in flagged)
        assert hits >= 28


@pytest.mark.parametrize(("cut", "zoom"), [(0.1, 1), (0.2, 1.3), (0.3, 1), (0.4, 0.8), (0.5, 1)])
@pytest.mark.parametrize("third", range(3))
def test_no_mirrored_stump_is_flagged(database, third, cut, zoom):
    for left, _ in database[third::3]:
        image = ndimage.zoom(left[round(cut * len(left)) :, ::-1], zoom, order=0, mode="nearest")
        found = asymmetry.compare(ThermalFoot("left", left), *upright_feet(image, "right", ()))
        assert found.comparable
        assert not found.flagged
        assert "big toe" in found.not_compared


@pytest.mark.parametrize("name", asymmetry.SITES)
def test_a_small_spot_is_named_by_its_place(name):
    along, across = asymmetry.SITES[name]
    found = compared(with_spot(oval(), 100 * along, 40 * across), oval(130))
    assert (found.flagged[0].name, found.flagged[0].warmer) == (name, "left")
    assert found.flagged[0].difference_c == pytest.approx(4, abs=0.3)


def test_a_spot_on_the_border_of_two_sites_is_confirmed():
    site = asymmetry.ThermalSite("medial midfoot", 3.0, 56, 19, (0.56, 0.16))
    beside = replace(site, name="lateral midfoot", place=(0.57, 0.18))
    far = replace(beside, place=(0.57, 0.3))
    assert asymmetry.confirmed(date(2025, 3, 1), [site], [(date(2025, 3, 2), [beside])]) == [site]
    assert asymmetry.confirmed(date(2025, 3, 1), [site], [(date(2025, 3, 2), [far])]) == []


def test_a_spot_on_a_stump_is_found():
    found = compared(with_spot(oval(), 86, 20)[35:], oval())
    assert [(site.name, site.warmer) for site in found.flagged] == [("heel", "left")]


def test_a_stump_keeps_its_regions_and_gets_no_all_clear(study, add):
    add(cohort("A", "B") | {"P1_L.csv": as_csv(oval()), "P1_R.csv": as_csv(oval(130)[39:])})
    section = person.section(study, member_called(study, "P1"))
    assert section.lead[0].startswith("Only part of the sole could be compared. The big toe, lesser toes")
    assert all(go.Figure(picture.figure) for picture in section.pictures[0])
    result = analysed(study)
    feet = {foot["side"]: foot for foot in groups.feet_as_data(result.feet) if foot["participant"] == "P1"}
    assert feet["right"]["missing_share"] == pytest.approx(0.3, abs=0.03)
    assert feet["right"]["regions"]["toes"]["median_c"] is None
    for name in ("arch", "heel"):
        assert feet["right"]["regions"][name] == pytest.approx(feet["left"]["regions"][name], abs=0.06)
    assert groups.people_table(result)[0].rows[0][2] == "Partly compared"
    assert result.model.found.best.people == 8
    assert workbook(groups.sheets(result)).startswith(b"PK")
    assert "nan" not in groups.regions_table(result).to_text()


def test_two_recorded_stumps(study, add):
    add({"P1_L.csv": as_csv(oval()[17:]), "P1_R.csv": as_csv(oval()[30:])})
    correcting.correct_recording(study, entry_of(study, "left").id, {"amputated": ("all toes",)})
    correcting.correct_recording(study, entry_of(study, "right").id, {"amputated": ("forefoot",)})
    visit = visit_of(study)
    assert [foot.missing_share for foot in visit.feet.values()] == pytest.approx([0.17, 0.3], abs=0.02)
    assert max(abs(site.difference_c) for site in visit.asymmetry.sites) < 0.2
    assert visit.asymmetry.not_compared[:2] == TOES


def test_two_unrecorded_stumps_get_no_all_clear():
    assert compared(oval()[40:], oval()[40:]).not_compared[:2] == TOES


def test_a_recorded_toe_is_not_compared(study, add):
    add({"P1_L.csv": as_csv(oval()), "P1_R.csv": as_csv(oval(110))})
    assert person.verdict(visit_of(study))[0].startswith("No site differs")
    correcting.correct_recording(study, entry_of(study, "left").id, {"amputated": ("big toe",)})
    assert person.verdict(visit_of(study))[1].startswith("The big toe could not be compared")
    assert analysed(study).pairs[0].not_compared == ["big toe"]


def test_an_absent_foot_is_reported_by_its_cause(study, add):
    add({"P1_L.csv": as_csv(oval())})
    assert person.verdict(visit_of(study))[0] == "Only the left foot was recorded."
    add({"P1_R.csv": as_csv(oval(110))})
    correcting.correct_recording(study, entry_of(study, "right").id, {"excluded": "blurred"})
    assert person.verdict(visit_of(study))[0] == "The right foot's image was excluded (blurred)."
    correcting.correct_recording(study, entry_of(study, "right").id, {"excluded": None, "session": "2"})
    correcting.correct_recording(study, entry_of(study, "right").id, {"side": None})
    assert "foot was not found in the image" in person.verdict(visit_of(study))[0]


def test_a_spot_behind_lost_metatarsal_heads_is_not_put_at_the_fifth(database):
    for left, _ in database[:10]:
        row = round(0.4 * len(left))
        spotted = with_spot(left, row, np.flatnonzero(np.isfinite(left[row])).mean())
        stump = spotted[round(0.3 * len(left)) :, ::-1]
        found = asymmetry.compare(ThermalFoot("left", left), *upright_feet(stump, "right", ()))
        assert "middle metatarsal heads" in found.not_compared
        assert "midfoot" in found.flagged[0].name


def test_equal_feet_name_no_site_and_a_lone_foot_is_counted_as_not_compared(study, add):
    foot = sole(np.random.default_rng(0), "left", 29, 0.3)
    add({"P1_L.csv": as_csv(foot), "P1_R.csv": as_csv(foot[:, ::-1]), "P2_L.csv": as_csv(foot + 1)})
    assert person.verdict(visit_of(study))[1] == "The largest difference is under 0.1 °C."
    assert "The feet could not be compared in 1 person." in groups.asymmetry_words(analysed(study))


@pytest.mark.parametrize(("row", "column"), [(56, 20), (28, 13.5), (42, 15), (71, 20), (19, 14)])
def test_one_spot_on_a_border_is_listed_once(row, column):
    found = compared(with_spot(oval(), row, column), oval())
    (site,) = found.flagged
    edges = [other.spot_at for other in found.over_limit if other != site]
    assert set(edges) == {site.name}


def test_two_spots_and_a_warm_foot_keep_all_their_sites():
    two = with_spot(with_spot(oval(), 56, 20), 56, 7)
    assert len(compared(two, oval()).flagged) == 2
    assert {site.name for site in compared(oval(level_c=32), oval()).flagged} == set(asymmetry.SITES)
