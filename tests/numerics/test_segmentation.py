import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from plantar_dash.demo import thermograms
from plantar_dash.demo.cohort import cohort
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.numerics.soles.segmentation import outlines, upright_feet
from plantar_dash.numerics.soles.shape import doubt_about, is_sole
from plantar_dash.readers import read_file


def image_in(path):
    return read_file(str(path), path.read_bytes())[1].recordings[0].samples.temperature_c


def database_pairs(real_data):
    lefts = sorted((real_data / "thermal/inaoe").glob("*/*/*_L.csv"))
    return [[image_in(path), image_in(path.with_name(path.name.replace("_L.", "_R.")))] for path in lefts]


def composite(random, feet, offset_c):
    """Feet at any angle on a sloping, blotchy, noisy background that differs from their median by `offset_c`."""
    shape, masks = (240, 440), []
    blotches = ndimage.gaussian_filter(random.normal(size=shape), 20)
    image = np.nanmedian(feet[0]) + offset_c + 0.3 * blotches / blotches.std()
    image += np.tensordot(random.uniform(-1, 1, 2), np.indices(shape) / np.reshape(shape, (2, 1, 1)) * 2 - 1, 1)
    angles = random.uniform(-180, 180, 2)
    for foot, angle, middle in zip(feet, angles, random.permutation([110, 330]), strict=True):
        canvas = np.full(shape, np.nan)
        top, left = 120 - len(foot) // 2, 220 - foot.shape[1] // 2
        canvas[top : top + len(foot), left : left + foot.shape[1]] = foot
        canvas = np.roll(ndimage.rotate(canvas, angle, reshape=False, order=0, cval=np.nan), middle - 220, axis=1)
        masks.append(~np.isnan(canvas))
        image = np.where(masks[-1], canvas, image)
    return ndimage.gaussian_filter(image, 0.6) + random.normal(0, 0.2, shape), masks


def dice(a, b):
    return 2 * (a & b).sum() / (a.sum() + b.sum())


def likeness(a, b):
    a, b = (np.nan_to_num(ndimage.zoom(one, np.divide((60, 24), one.shape), order=0)) for one in (a, b))
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def scores(pairs, offsets_c):
    """Per foot: Dice, whether side and way up are right, and the error of its median."""
    random, rows = np.random.default_rng(0), []
    for feet in pairs:
        image, masks = composite(random, feet, random.uniform(*offsets_c))
        found = outlines(image, None, ())
        upright = [foot.temperature_c for foot in upright_feet(image, None, ())] if found else []
        for side, foot, mask in zip(SIDES, feet, masks, strict=True):
            overlaps = [dice(one.mask, mask) for one in found]
            if not any(overlaps):
                rows.append((0, False, False, np.nan))
                continue
            own, stood = found[np.argmax(overlaps)], upright[np.argmax(overlaps)]
            way_up = likeness(stood, foot) > likeness(stood[::-1, ::-1], foot)
            rows.append((max(overlaps), own.side == side, way_up, abs(np.nanmedian(stood) - np.nanmedian(foot))))
    return np.array(rows, dtype=float)


@pytest.fixture(scope="module")
def pairs(real_data):
    return database_pairs(real_data)


@pytest.fixture(scope="module")
def scene():
    random = np.random.default_rng(1)
    feet = [ndimage.zoom(thermograms.sole(random, side, 28, 1), 2, order=0) for side in SIDES]
    return composite(random, feet, -6)


@pytest.mark.parametrize("offsets_c", [(-8, -4), (4, 8)])
def test_real_feet_pasted_on_a_background_are_recovered(pairs, offsets_c):
    overlap, side, way_up, error_c = scores(pairs[::22], offsets_c).mean(axis=0)
    assert overlap > 0.95
    assert min(side, way_up) > 0.9
    assert error_c < 0.1


def test_the_databases_feet_are_returned_as_they_are(pairs):
    for feet in pairs:
        for side, foot in zip(SIDES, feet, strict=True):
            assert [(one.side, one.temperature_c is foot) for one in upright_feet(foot, side, ())] == [(side, True)]
    assert np.mean([upright_feet(left, None, ())[0].side == "left" for left, _ in pairs]) > 0.95


def without_front(foot, share):
    return foot[int(share * len(foot)) :]


def with_leg(foot, length, width):
    """In shares of the foot's length and of the heel's width."""
    start = int(0.9 * len(foot))
    heel = np.flatnonzero(~np.isnan(foot[start]))
    longer = np.pad(foot, ((0, int(length * len(foot))), (0, 0)), constant_values=np.nan)
    longer[start:, np.abs(np.arange(foot.shape[1]) - heel.mean()) < width * len(heel) / 2] = np.nanmedian(foot)
    return longer


def doubt(left, right):
    return doubt_about([ThermalFoot("left", left), ThermalFoot("right", right)])


def test_the_databases_feet_and_their_stumps_are_soles(pairs):
    for share in (0, 0.1, 0.3, 0.5):
        assert {doubt(left, without_front(right, share)) for left, right in pairs} == {None}
        assert {doubt(without_front(left, share), right) for left, right in pairs} == {None}


def test_stumps_are_soles_also_when_stood_up_by_their_own_axis(pairs):
    for left, right in pairs[::4]:
        (stump,) = upright_feet(ndimage.rotate(without_front(left, 0.4), 50, order=0, cval=np.nan), "left", ())
        assert doubt(stump.temperature_c, right) is None


@pytest.mark.parametrize("length", [0.2, 0.3, 0.5, 1])
@pytest.mark.parametrize("width", [0.7, 1.1])
def test_a_leg_is_doubted(pairs, length, width):
    assert all(doubt(with_leg(left, length, width), right) for left, right in pairs)


def test_other_shapes_are_not_soles():
    y, x = np.mgrid[-50:51, -50:51]
    ring = np.abs(np.hypot(y, 2.5 * x) - 40) < 10
    triangle = np.abs(x) < (y + 50) / 4
    for mask in (np.hypot(y, x) < 40, np.abs(x) < 17, np.hypot(y, 8 * x) < 50, ring, triangle):
        assert not is_sole(mask)


def test_images_of_other_things_have_no_foot(real_data):
    for path in (real_data / "thermal/irimage").glob("*.jpg"):
        with pytest.raises(Refused, match="Temperature, Outlines"):
            upright_feet(image_in(path), None, ())


def test_an_even_image_has_no_foot():
    assert outlines(np.full((60, 80), 22.0), None, [("left", 30, 40), ("right", 900, 0)]) == []


@settings(max_examples=10)
@given(st.sampled_from(SIDES), st.integers(30, 330))
def test_a_segmented_foot_is_stood_upright_with_its_own_values(side, angle):
    foot = thermograms.sole(np.random.default_rng(0), side, 28, 1)
    (stood,) = upright_feet(ndimage.rotate(foot, angle, order=0, cval=np.nan), None, ())
    assert stood.side == side
    assert likeness(stood.temperature_c, foot) > likeness(stood.temperature_c[::-1, ::-1], foot)
    assert np.isin(stood.temperature_c[~np.isnan(stood.temperature_c)], foot).all()


def test_a_seed_overrules_the_side_and_the_other_foot_takes_the_other(scene):
    image, (left, right) = scene
    found = outlines(image, None, [("left", *outlines(image, None, ())[1].seed)])
    assert [one.side for one in found] == ["left", "right"]
    assert min(dice(found[0].mask, right), dice(found[1].mask, left)) > 0.95


def test_a_seed_grows_into_a_foot_that_has_lost_its_shape():
    image = np.random.default_rng(0).normal(22, 0.1, (120, 160))
    image[30:80, 40:80] += 8
    assert outlines(image, None, ()) == []
    (found,) = outlines(image, None, [("right", 50, 60)])
    assert dice(found.mask, image > 26) > 0.99


def test_touching_feet_are_parted():
    random = np.random.default_rng(2)
    image = random.normal(21, 0.1, (110, 110))
    for side, start in (("right", 20), ("left", 46)):
        foot = thermograms.sole(random, side, 29, 1)
        place = image[15 : 15 + len(foot), start : start + foot.shape[1]]
        place[:] = np.where(np.isnan(foot), place, foot)
    assert ndimage.label(image > 24)[1] == 1
    left, right = outlines(image, None, ())
    assert left.seed[1] > right.seed[1]


def test_every_demo_person_has_two_feet_on_each_day():
    people, days = [person for person, _ in cohort(6, 4, 0)], {}
    for path, text in thermograms.files(np.random.default_rng(0), people):
        (one,) = read_file(path, text.encode())[1].recordings
        assert one.synthetic
        feet = upright_feet(one.samples.temperature_c, one.label.side, ())
        days.setdefault((one.label.participant, one.label.date), []).extend(foot.side for foot in feet)
    assert {person for person, _ in days} == {person.id for person in people}
    assert list(days.values()) == [list(SIDES)] * (len(people) + 2)
    assert list(thermograms.files(np.random.default_rng(0), [])) == []
