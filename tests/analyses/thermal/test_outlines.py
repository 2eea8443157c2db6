"""Whole thermograms in a study: both feet, legs, camera settings, and what is not a foot."""

import numpy as np
import pytest
from scipy import ndimage
from skimage.measure import find_contours

from plantar_dash.analyses.thermal import finding, outlining
from plantar_dash.analyses.thermal.documents import groups, person
from plantar_dash.analyses.thermal.thermograms import KINDS, feet_of
from plantar_dash.demo.thermograms import sole
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.soles.shape import is_sole
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.references import saved_as
from plantar_dash.pipeline.roster import member_called
from plantar_dash.readers.thermal import settings
from plantar_dash.study import corrections, recordings
from plantar_dash.study.stored_files import signal_path
from tests.analyses.thermal.test_finding import analysed, cohort, matrix
from tests.readers.test_flir import flir_jpeg
from tests.readers.test_thermal import FLIR_HEADER, text_of
from tests.study.test_formats import unpacked

LEFT_SOLE = (80, 214)
ROUND_THE_LEFT_SOLE = [(5, 165), (179, 265)]


def scene(*, leg_rows=0, heel_c=3.0, seed=0):
    """Two soles of 160 rows from row 20. The left has a warm heel, and any leg."""
    random = np.random.default_rng(seed)
    image = np.full((240, 320), 21.0)
    image[170 : 180 + leg_rows, 194:226] = 29 if leg_rows else 21
    foot = ndimage.zoom(sole(np.random.default_rng(0), "left", 29, 0.3), 2, order=0)
    heel = np.hypot(*np.ogrid[-140:20, -32:36]) < 14
    for start, one in ((180, foot + heel_c * heel), (70, foot[:, ::-1])):
        place = image[20:180, start : start + 68]
        place[:] = np.where(np.isnan(one), place, one)
    return image + random.normal(0, 0.05, image.shape)


def only_entry(study):
    (entry,) = recordings.entries(study, KINDS)
    return entry


def verdict(study):
    return person.section(study, member_called(study, "P1")).lead[0]


@pytest.mark.parametrize("leg_rows", [25, 60])
def test_a_leg_gives_no_all_clear(study, add, leg_rows):
    add({"P1_2026-04-01.jpg": flir_jpeg(scene(leg_rows=leg_rows, heel_c=0))})
    outlining.set_seed(study, only_entry(study).id, "left", LEFT_SOLE)
    assert "left outline" in only_entry(study).quality.flags[0].words
    assert "left outline" in verdict(study)
    assert "No site differs" not in verdict(study)
    assert analysed(study).pairs == []


def test_trimming_the_leg_finds_the_heel_and_can_be_undone(study, add):
    add({"P1_2026-04-01.jpg": flir_jpeg(scene(leg_rows=60))})
    entry_id = only_entry(study).id
    outlining.set_seed(study, entry_id, "left", LEFT_SOLE)
    with_leg = analysed(study)
    before = finding.select_thermograms(study, with_leg.request).fingerprint

    outlining.set_loop(study, entry_id, "left", ROUND_THE_LEFT_SOLE, trims=True)
    trimmed = analysed(study)
    (site,) = trimmed.pairs[0].flagged
    assert (site.name, site.difference_c) == ("heel", pytest.approx(3, abs=0.3))
    assert trimmed.feet[0].features.mean_c[4] > with_leg.feet[0].features.mean_c[4] + 0.5
    assert not only_entry(study).quality.flags

    assert "drawn outlines changed" in corrections.log(study)[0].words
    correcting.undo(study, corrections.log(study)[0].id)
    assert finding.select_thermograms(study, with_leg.request).fingerprint == before


def test_a_drawn_outline_is_taken_as_it_is_and_renames_its_foot(study, add):
    add({"P1.jpg": flir_jpeg(scene())})
    entry_id = only_entry(study).id
    outlining.set_loop(study, entry_id, "right", ROUND_THE_LEFT_SOLE, trims=True)
    outlining.set_loop(study, entry_id, "left", [(50, 195), (149, 224)], trims=False)
    assert [loop.side for loop in only_entry(study).loops] == ["left"]
    left, _ = feet_of(study, only_entry(study))
    assert np.isfinite(left.temperature_c).sum() == 100 * 30
    for points in ([(5, 5), (60, 60)], [(5, 5)], [(5, 5), (np.nan, 60)]):
        with pytest.raises(Refused, match="loop"):
            outlining.set_loop(study, entry_id, "left", points, trims=True)


def test_a_cut_out_foot_can_be_trimmed(study, add):
    image = scene(leg_rows=60)[:, 160:]
    add({"P1_2026-04-01_L.csv": text_of(np.where(image > 24, image, 0))})
    assert only_entry(study).quality.flags
    outlining.set_loop(study, only_entry(study).id, "left", [(0, 0), (179, 159)], trims=True)
    assert not only_entry(study).quality.flags


@pytest.mark.parametrize("how", ["unsaid", "answered", "named", "named and cut out"])
def test_a_side_never_drops_the_other_foot(study, add, how):
    for day in (1, 2):
        image, name = scene(seed=day), f"P1_2026-03-0{day}{'_R' if 'named' in how else ''}"
        cut_out = {f"{name}.csv": text_of(np.where(image > 24, image, 0))}
        (outcome,) = add(cut_out if "cut out" in how else {f"{name}.jpg": flir_jpeg(image)})
        assert "left or right" not in outcome.reason
    if how == "answered":
        for entry in recordings.entries(study, KINDS):
            correcting.correct_recording(study, entry.id, {"side": "right"})
    assert verdict(study).startswith("Confirmed: the left foot")


def test_what_was_stored_with_wrong_settings_is_rebuilt_but_not_analysed(study, add, monkeypatch):
    image = scene()
    files = {
        "P1.jpg": flir_jpeg(image, reflected=298),
        "P2.csv": FLIR_HEADER.replace("0.94", "0.5") + text_of(image + 5),
    }
    with monkeypatch.context() as as_in_0_2_0:
        as_in_0_2_0.setattr(settings, "unfit", lambda _: [])
        add(files)
    for entry in recordings.entries(study, KINDS):
        signal_path(study, entry.id).unlink()
        assert abs(recordings.thermogram(study, entry.id).temperature_c[LEFT_SOLE] - image[LEFT_SOLE]) > 4
    result = analysed(study)
    assert [foot.features.median_c[0] for foot in result.feet] == pytest.approx([29.2, 29.2], abs=0.5)
    assert "cannot fit skin" in result.left_out[0].reason


def test_only_feet_like_those_seen_are_scored(study, add, command, tmp_path):
    add(cohort("Healthy", "Neuropathy"))
    command("thermal", "--study", study.folder, "--save", "m")
    random = np.random.default_rng(0)
    disc = np.hypot(*np.ogrid[-30:30, -30:30]) < 25
    files = {
        "cold": (matrix("L", 1, level_c=11), "living foot"),
        "cool": (matrix("L", 1, level_c=16), "far outside"),
        "disc": (text_of(disc * random.normal(28, 0.1, disc.shape)), "sole"),
        "mottled": (text_of(np.nan_to_num(sole(random, "left", 28, -3))), "pattern"),
        "usual": (matrix("L", 1, level_c=26), None),
    }
    (folder := tmp_path / "new").mkdir()
    for number, (text, _) in enumerate(files.values()):
        (folder / f"N{number}_L.csv").write_text(text)
    found = command("thermal", "--study", study.folder, "--model", "m", folder)[1]
    assert [one["participant"] for one in found["scores"]] == ["N4"]
    for refused, (_, words) in zip(found["refused"], list(files.values())[:-1], strict=True):
        assert words in refused["reason"]


def test_a_model_of_0_2_0_scores_ordinary_feet_as_before(tmp_path):
    study = open_study(unpacked(2, tmp_path / "study"))
    result = finding.load_thermal(study, saved_as(study, "Clinic temperature", finding.KIND).id)
    entries = dict.fromkeys(foot.entry for foot in result.feet)
    features = [one for entry in entries for one in finding.scorable(result.model, feet_of(study, entry))]
    shares = [result.model.found.resemblance([one]) for one in features]
    assert shares[:3] == pytest.approx([0.69404, 0.64660, 0.63720], abs=1e-4)


def test_a_leg_neither_misnames_a_warm_heel_nor_makes_a_stump_of_the_other_foot(study, add):
    add({"P1_2026-04-01.jpg": flir_jpeg(scene(leg_rows=60, heel_c=5))})
    outlining.set_seed(study, only_entry(study).id, "left", LEFT_SOLE)
    assert "The left foot may be" in verdict(study)
    assert "midfoot" not in verdict(study)
    assert [foot.features.missing_share for foot in analysed(study).feet if foot.features.side == "right"] == [0]


@pytest.mark.parametrize("shape", [(172, 101), (160, 70), (120, 80)])
def test_a_box_is_no_sole(shape):
    box = np.ones(shape, dtype=bool)
    box[-1, : shape[1] // 2] = False  # A dragged edge is never quite level.
    assert not is_sole(box)


def test_a_doubted_outline_names_no_site_and_enters_no_statistic(study, add, command):
    add({"P1_2026-04-01.jpg": flir_jpeg(scene(leg_rows=60, heel_c=5))})
    outlining.set_seed(study, only_entry(study).id, "left", LEFT_SOLE)
    found = command("thermal", "--study", study.folder)[1]
    (pair,) = found["asymmetry"]
    assert (pair["flagged"], [site["site"] for site in pair["sites"]], pair["not_compared"]) == (True, [None], [])
    assert {foot["side"]: bool(foot["doubt"]) for foot in found["feet"]} == {"left": True, "right": False}
    assert "left outline" in found["left_out"][0]["reason"]
    result = analysed(study)
    assert [curves.side for curves in result.curves] == ["right"]
    assert "Over the limit, outline in doubt" in groups.people_table(result)[0].rows[0]


@pytest.mark.parametrize("leg_rows", [25, 60])
def test_a_leg_in_a_file_of_its_own_is_doubted_too(study, add, leg_rows):
    image = scene(leg_rows=leg_rows)
    cut_out = np.where(image > 24, image, 0)
    add({"P1_L.csv": text_of(cut_out[:, 160:]), "P1_R.csv": text_of(cut_out[:, :160])})
    assert [foot.features.side for foot in analysed(study, features_only=True).latest] == ["right"]


def test_a_doubted_outline_changes_neither_the_groups_nor_the_model(study, add):
    add(cohort("A", "B"))
    before = analysed(study)
    box = np.pad(np.random.default_rng(0).normal(35, 0.1, (60, 24)), 2)
    add({"P9_L.csv": text_of(box), "more.csv": "participant,group\nP9,A\n"})
    after = analysed(study)
    assert len(after.feet) == len(before.feet) + 1
    assert groups.whole_foot_table(after) == groups.whole_foot_table(before)
    assert after.model.found.svm.mean.tolist() == before.model.found.svm.mean.tolist()


def loop_round_left_sole(margin_px):
    on_sole = scene() > 24
    on_sole[:, :160] = False
    area = ndimage.distance_transform_edt(~on_sole) <= margin_px
    return max(find_contours(area), key=len)[::3].tolist()


@pytest.mark.parametrize("margin_px", [5, 12])
def test_a_loosely_drawn_loop_is_refused_but_can_trim(study, add, margin_px):
    add({"P1.jpg": flir_jpeg(scene())})
    loop = loop_round_left_sole(margin_px)
    with pytest.raises(Refused, match="is background"):
        outlining.set_loop(study, only_entry(study).id, "left", loop, trims=False)
    assert not only_entry(study).loops
    outlining.set_loop(study, only_entry(study).id, "left", loop, trims=True)
    assert np.nanpercentile(feet_of(study, only_entry(study))[0].temperature_c, 2) > 24


@pytest.mark.parametrize("cold_rows", [0, 35, 80, 160])
def test_skin_as_cold_as_the_background_can_be_drawn(study, add, cold_rows):
    image = scene()
    image[20 : 20 + cold_rows, 160:] = np.random.default_rng(1).normal(21, 0.05, (cold_rows, 160))
    add({"P1.jpg": flir_jpeg(image)})
    outlining.set_loop(study, only_entry(study).id, "left", loop_round_left_sole(0), trims=False)
    assert [loop.trims for loop in only_entry(study).loops] == [False]
