import numpy as np
import pytest

import plantar_dash as plantar
from plantar_dash.analyses.profiles.analysis import METHODS, PROFILES
from plantar_dash.analyses.profiles.documents.comparisons import methods_notes
from plantar_dash.analyses.profiles.features import features_of_foot
from plantar_dash.analyses.profiles.figures import maps
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.in_use import profiles_for
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.demo.files import recording_text
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import running
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.study import recordings
from tests.analyses.profiles.test_pictures import HEEL, MTH1, walk_with_peak
from tests.builders import recording

LOW = np.array([100, 120, 150, 130, 110, 90, 40, 200.0])
FOREFOOT = np.array([100, 400, 150, 130, 110, 90, 40, 100.0])


def walk(peaks_kpa, unit="kPa"):
    """Every sensor follows one curve, so its peak and its share of the impulse are known."""
    stance = (np.arange(50) - 10) / 30
    roll = np.where((stance > 0) & (stance < 1), np.sin(np.pi * stance), 0)
    return recording_text(np.arange(500) / 50, np.tile(np.outer(roll, peaks_kpa), (10, 1))).replace("kPa", unit)


@pytest.fixture
def planted(add):
    """Six feet of one shape, six of that shape at twice the level, and six of another shape."""
    noise = np.random.default_rng(0).normal(1, 0.02, (18, 8))
    peaks_kpa = np.repeat([LOW, 2 * LOW, FOREFOOT], 6, axis=0) * noise
    add({f"P{n:02}_1_L.csv": walk(own) for n, own in enumerate(peaks_kpa)})
    return peaks_kpa


def run(study, distance, **options):
    return running.run(study, PROFILES, ProfileRequest(method=Method(distance)), **options)


def test_peaks_tell_levels_apart_and_impulses_only_shapes(study, planted):
    peaks = running.load(study, PROFILES, run(study, "peaks"))
    assert np.array([foot.loads for foot in peaks.feet]) == pytest.approx(planted, abs=0.1)
    assert {profile.name: profile.members[0] for profile in peaks.profiles} == {
        "Peak at Heel, 200 kPa": 0,
        f"Peak at Heel, {planted[6:12, -1].mean().round(-1):.0f} kPa": 6,
        "Peak at MTH1, 400 kPa": 12,
    }
    # In relative pressure the first two are one cloud, so this holds only if it is judged on the peaks.
    assert peaks.trust.verdict == "reliable"
    assert peaks.trust.silhouette == pytest.approx(peaks.chosen.silhouette)

    opened = PROFILES.open(study, run(study, "impulses", review=False))
    shares = 100 * planted / planted.sum(axis=1, keepdims=True)
    assert np.array([foot.loads for foot in opened.result.feet]) == pytest.approx(shares, abs=0.02)
    assert [(one.name, one.people) for one in opened.result.profiles] == [
        ("Larger share at Heel", 12),
        ("Larger share at MTH1", 6),
    ]
    assert "shares of the force-time integral" in PROFILES.export(opened, as_workbook=False).decode()
    assert PROFILES.tables(opened)["Share of the impulse"].rows[1][2] == pytest.approx(shares[12:, 1].mean(), abs=0.06)

    scale = maps.load_scale_of([opened.result])
    drawn = maps.profile_map(opened.result, opened.result.profiles[1], scale, 300)["data"][-1]
    assert [int(number) for number in drawn["text"]] == pytest.approx(shares[12:].mean(axis=0), abs=0.55)
    assert scale.key in str(cards.feet_key(opened.result))

    members = plantar.profiles(plantar.open_study(study.folder), distance="peaks").members
    assert members.filter(regex="peak_kpa").to_numpy() == pytest.approx(planted, abs=0.1)


def test_new_feet_are_placed_by_their_peaks_from_a_file_and_in_the_study(study, add, planted, command, tmp_path):
    running.save(study, PROFILES, run(study, "peaks", review=False), "Peaks")
    new = {"N1_1_L.csv": walk(2 * LOW), "N2_1_L.csv": walk(4 * LOW), "N3_1_L.csv": walk(LOW, "raw")}
    for name, text in new.items():
        (tmp_path / name).write_text(text)
    _, out = command("assign", "--study", study.folder, "--profiles", "Peaks", *(tmp_path / name for name in new))
    add(new)
    feet = feet_of(recordings.parts(recordings.entries(study)))
    reference = profiles_for(study, feet[0].set)
    doubled = reference.result.feet[6].cluster
    assert [foot["cluster"] for foot in out["feet"]] == [doubled, None]
    assert "not in kPa" in out["refused"][0]["reason"]

    first, second, third = (foot for foot in feet if foot.key.startswith("n"))
    placement = reference.placement(first, features_of_foot(study, first, Preprocessing()))
    assert (placement.cluster, placement.distance) == (doubled, pytest.approx(out["feet"][0]["distance"]))
    people = dict.fromkeys(["n1", "n2", "n3"])
    *numbers, uncalibrated = reference.numbers_of(study, [first, second, third], people)
    assert (numbers, uncalibrated.reason) == ([doubled, None], "Cannot be analysed")

    comparison = running.load(study, METHODS, running.run(study, METHODS, ProfileRequest()))
    assert len(comparison.rows) == 25
    assert methods_notes(comparison) == ["Only 20 of the 21 feet have what peaks compares."]


def test_a_dense_insole_is_compared_in_ten_regions_and_opens_with_its_pictures(study, add):
    add({f"P{n}_1.asc": walk_with_peak(sensor, 400 + 10 * n) for n, sensor in enumerate([HEEL] * 6 + [MTH1] * 5)})
    opened = PROFILES.open(study, run(study, "peaks", review=False))
    assert len(opened.result.load_regions) == 10
    assert PROFILES.document(opened).sections[0].pictures[0][0].caption == "Mean of 6 feet, up to 425 kPa"


@pytest.mark.parametrize(
    ("text", "distance", "reason"),
    [(recording(0), "impulses", "needs steps"), (walk(LOW, "raw"), "peaks", "needs pressure in kPa")],
    ids=["standing", "uncalibrated"],
)
def test_a_set_that_cannot_give_the_values_is_refused(study, add, text, distance, reason):
    add({"P1_1_L.csv": text})
    with pytest.raises(Refused, match=reason):
        run(study, distance)
