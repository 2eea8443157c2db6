import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from plantar_dash.analyses.profiles.in_use import usable_analyses
from plantar_dash.analyses.thermal.analysis import WARMING
from plantar_dash.analyses.thermal.documents import insoles as about
from plantar_dash.analyses.thermal.insoles import KIND, InsoleTemperatures, WarmingRequest
from plantar_dash.analyses.thermal.method.warming import warming
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Marks, Signal
from plantar_dash.pipeline import running
from plantar_dash.study import results
from tests.builders import HEADER, REGIONS, recording, standing_foot, text_of


def test_warming_by_hand_despite_dropouts():
    time_s, phase = np.arange(900.0), np.repeat([1, 0, 1], 300)
    temperature_c = 28 + np.outer(time_s / 1000, np.arange(8))
    temperature_c[[450, 451], 3], temperature_c[:, 7] = (-127, 85), np.nan
    signal = Signal(time_s, np.random.default_rng(0).uniform(40, 60, (900, 8)), phase, temperature_c)
    found = warming(signal, STANDARD, Marks())
    assert found.warming_c[:7] == pytest.approx((869 - 30) / 1000 * np.arange(7))
    assert found.episode_warming_c[:, 2] == pytest.approx([2 * (269 - 30) / 1000] * 2)
    assert found.mean_c[:7] == pytest.approx(28 + 0.4495 * np.arange(7), abs=1e-3)
    assert (np.isnan(found.mean_c[7]), np.nanmin(found.curves_c) >= 28, np.nanmax(found.curves_c) < 34) == (True,) * 3


def with_temperatures(seed, level_c):
    """Every foot bears its load alike, so only temperature can tell them apart."""
    random = np.random.default_rng(seed)
    pressures = standing_foot(random, np.full(8, 60), samples=400)[0]
    temperature_c = np.add(level_c, np.linspace(0, 1, 400)[:, None]) + random.normal(0, 0.05, (400, 8))
    rows = np.column_stack([np.arange(400), pressures, temperature_c]).round(2).tolist()
    return text_of([[*HEADER, *(f"{name} temperature [°C]" for name in REGIONS)], *rows])


def test_planted_temperature_profiles_are_found_and_kept_from_pressure_pages(study, add, command):
    levels_c = [[31] * 6 + [28, 28], [28] * 7 + [32]]
    add({f"P{n}_1_L.csv": with_temperatures(n, levels_c[n % 2]) for n in range(12)} | {"P99_1_L.csv": recording()})
    out = command("profiles", "--study", study.folder, "--signal", "temperature")[1]
    truth = [int(foot["participant"][1:]) % 2 for foot in out["feet"]]
    assert adjusted_rand_score(truth, [foot["cluster"] for foot in out["feet"]]) == 1
    assert {cluster["name"].split(",")[0] for cluster in out["clusters"]} >= {"Warm heel"}
    assert {foot["release_share"] for foot in out["feet"]} == {None}
    assert [one["reason"] for one in out["left_out"]] == ["It has no temperature channels."]
    result = results.load(study, KIND, running.run(study, WARMING, WarmingRequest()), InsoleTemperatures)
    assert usable_analyses(study, result.set) == []


def test_left_minus_right(study, add):
    add({"P1_1_L.csv": with_temperatures(0, [30] * 7 + [33]), "P1_1_R.csv": with_temperatures(1, [30] * 8)})
    result = results.load(study, KIND, running.run(study, WARMING, WarmingRequest()), InsoleTemperatures)
    section = about.visit_section(result.set.clinical_regions, *about.visits(result.feet))
    assert section.lead == ["Left and right differ most at Heel, by 3.0 °C."]
