"""A wrong mapping shows before it is saved, and a right one raises no doubt."""

import numpy as np
import pytest

from plantar_dash.model.arrays import to_json
from plantar_dash.model.mapping import MappedSensor, TableMapping
from plantar_dash.pipeline import mapping
from plantar_dash.pipeline.importing import waiting_files
from plantar_dash.pipeline.previewing import preview_of, rate_hz
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.readers.sway.sites import to_answer
from plantar_dash.study import outcomes, recordings
from tests.builders import text_of
from tests.readers.standing import NAMES, body_mm, marker_table

HEEL_TO_TOE = (0.08, 0.70, 0.88)


def logged_walk():
    """Ten strides of 1.2 s at 50 Hz, stamped in milliseconds. The load rolls from u to w, and peaks at 300 under v."""
    stamps_ms = np.arange(600) * 20
    stride_s = (stamps_ms % 1200) / 1000
    humps = [(0.2, 0.6, 250), (0.35, 0.85, 300), (0.55, 0.9, 150)]
    loads = [top * np.sin(np.pi * np.clip((stride_s - start) / (end - start), 0, 1)) for start, end, top in humps]
    return text_of([["tick", "u", "v", "w"], *np.column_stack([stamps_ms, *loads]).round(1).tolist()])


def previewed(study, answer):
    return preview_of(mapping.read_with(study, waiting_files(study)[0][0].id, answer))


def insole(along=HEEL_TO_TOE, unit="kPa", time_unit="ms"):
    sensors = tuple(MappedSensor(column, 0.3, place) for column, place in enumerate(along, 2))
    return to_json(TableMapping("logger", sensors, {"time": 1}, unit, time_unit=time_unit))


def test_the_right_mapping_shows_the_walk_and_stores_nothing(study, add):
    add({"P1_1_L.csv": logged_walk()})
    preview = previewed(study, insole())
    (foot,) = preview.feet
    assert (foot.entry.duration_s, rate_hz(foot.entry)) == pytest.approx((11.98, 50))
    assert (foot.entry.set.activity, len(foot.steps.all), foot.peaks.max()) == ("walking", 10, 300)
    assert (preview.doubts, recordings.entries(study), outcomes.answers(study)) == ([], [], {})


@pytest.mark.parametrize(
    ("wrong", "doubt"),
    [
        ({"time_unit": "s"}, "one sample every 20 s. Is the time in milliseconds?"),
        ({"along": HEEL_TO_TOE[::-1]}, "The left forefoot is loaded before the heel"),
        ({"unit": "N/cm2"}, "3,000 kPa is unlikely"),
    ],
)
def test_a_wrong_mapping_is_doubted(study, add, wrong, doubt):
    add({"P1_1_L.csv": logged_walk()})
    assert doubt in " ".join(previewed(study, insole(**wrong)).doubts)


def test_misplaced_markers_are_doubted(study, add):
    body = body_mm()
    heel = body[:, 6:7] + (0, -55, -60)
    add({"P1_1.csv": marker_table(np.concatenate([body, heel], axis=1), [*NAMES[:8], "PunktA", "PunktB", "PunktC"])})
    guesses = mapping.held_markers(study, waiting_files(study)[0][0].id).guesses

    def doubts(**chosen):
        sites = guesses | {site.replace("_", " "): (name,) for site, name in chosen.items()}
        return " ".join(previewed(study, to_answer(sites)).doubts)

    assert "?" not in doubts(left_toe="PunktA", right_toe="PunktB")
    assert "Is it the heel?" in doubts(left_toe="PunktC", right_toe="PunktB")
    assert "The toes are crossed" in doubts(left_toe="PunktB", right_toe="PunktA")
    assert "The left knee lies above the hip" in doubts(left_knee="LHIP", left_hip="LKNE")


def test_heels_taken_for_both_toes_are_doubted_though_the_body_then_faces_the_other_way(study, add):
    body = body_mm()
    body[:, 8:] = body[:, 6:8] + (0, -55, -60)
    add({"P1_1.csv": marker_table(body, [*NAMES[:8], "PunktA", "PunktB"])})
    answer = "left-hip:LHIP,left-ankle:LANK,right-ankle:RANK,left-toe:PunktA,right-toe:PunktB"
    assert sum("Is it the heel?" in doubt for doubt in previewed(study, answer).doubts) == 2


def test_a_stored_file_s_form_starts_from_its_mapping_and_previews_another(study, add):
    add({"P1_1_L.csv": logged_walk()}, {ANY_MAPPING: insole(time_unit="s")})
    (stored,) = outcomes.latest_batch(study)
    assert to_json(mapping.held_table(study, stored.id).present) == insole(time_unit="s")
    assert preview_of(mapping.read_with(study, stored.id, insole())).entries[0].duration_s == pytest.approx(11.98)
    assert recordings.entries(study)[0].duration_s == 11_980
