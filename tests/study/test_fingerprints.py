"""Fingerprints outlive new fields. The digits here are those that version 0.2.0 computes."""

from dataclasses import field, fields, make_dataclass, replace

import msgspec
import pytest

from plantar_dash.model.arrays import field_values, fingerprint
from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.layouts import STANDARD, Matrix, matrix_layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Label, Loop, Marks, MaskLimits, RecordingSet
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.pipeline.opening import open_study
from plantar_dash.study import recordings
from tests.study.test_formats import unpacked

PLATE = matrix_layout("plate", Matrix(2, 3, 5.0, 5.0, first_row_on_top=True), in_shoe=False)
RELEASED = [
    (Label("P1"), "cfacbc08aa6eacdd4f5efb64bc384f5b"),
    (RecordingSet("insole", "standing", True, False, ("D1",)), "a0bcbbf838cd76a284942c537bb33654"),
    (Marks(), "f3f3ced7e5f8e217d763207c809b69b5"),
    (Participant("P1"), "0bcd6556ee48ae14a73e3b8c2355ef99"),
    (Loop("left", ((1, 2),), trims=False), "4d11c3318053d04129aae2ce6b528f0b"),
    (Preprocessing(), "0750398daa53c9bbad9fd52dd4c3bfa9"),
    (STANDARD, "82c2f2ea90fbfc0fbb921e4f7771f02f"),
    (PLATE, "cef9cd05ecd63b5c03b50b85d8c9068a"),
]


def with_new_fields(record):
    """The same record, of a class that has gained two fields."""
    added = [("ward", str, ""), ("remarks", list, field(default_factory=list))]
    later = make_dataclass("Later", added, bases=(type(record),), frozen=True)
    return later(**field_values(record))


def key(record):
    return fingerprint(named_fields(record))


@pytest.mark.parametrize(("record", "released"), RELEASED)
def test_a_new_field_counts_only_once_it_is_set(record, released):
    later = with_new_fields(record)
    assert key(record) == key(later) == released
    assert key(replace(later, ward="B")) != released


@pytest.mark.parametrize("record", [record for record, _ in RELEASED] + [MaskLimits(), PLATE.matrix, PLATE.regions[0]])
def test_every_named_field_exists(record):
    assert set(record.FINGERPRINTED) <= {one.name for one in fields(record)}


def test_new_fields_of_inner_records_change_nothing():
    assert key(Marks(mask=with_new_fields(MaskLimits()))) == key(Marks())
    regions = tuple(map(with_new_fields, PLATE.regions))
    assert key(replace(PLATE, regions=regions, matrix=with_new_fields(PLATE.matrix))) == key(PLATE)


def test_corrected_marks_are_fingerprinted_by_what_was_corrected():
    marks = msgspec.convert({"faulty": [1], "excluded": "slipped"}, Marks)
    assert key(marks) == fingerprint({"excluded": "slipped", "faulty": [1]})


@pytest.mark.parametrize(
    ("version", "kind", "released"),
    [
        (1, "pressure", "dc33e0882e846c1057de6440f95163d8"),
        (2, "pressure", "cf7158c57f0542491685b1a9c7f57420"),
        (2, "steps", "208f0225ed8a0eb95e97740d2dddf30b"),
        (2, "thermogram", "6604827ceedda1f89dd579486011abde"),
    ],
)
def test_cohorts_of_earlier_releases_keep_the_fingerprints_of_their_results(tmp_path, version, kind, released):
    study = open_study(unpacked(version, tmp_path / "study"))
    assert study.rows("SELECT 1 FROM results WHERE fingerprint = ?", released)
    assert select(study, Selection(), (kind,)).fingerprint == released


def test_new_fields_outdate_no_cohort_cached_feature_or_layout(tmp_path):
    study = open_study(unpacked(2, tmp_path / "study"))
    cohort = select(study, Selection())
    entry = replace(cohort.entries[0], marks=Marks(faulty=(1,)), imported_as=cohort.entries[0].label)
    cohort = cohort.only([entry])
    later_entry = replace(
        entry, label=with_new_fields(entry.label), set=with_new_fields(entry.set), marks=with_new_fields(entry.marks)
    )
    later_people = {name: with_new_fields(person) for name, person in cohort.as_stored.items()}
    assert replace(cohort, entries=[later_entry], as_stored=later_people).fingerprint == cohort.fingerprint

    recordings.cache_features(study, "settings", [(entry, "features")])
    assert recordings.cached_features(study, "settings", [later_entry]) == {entry.id: "features"}
    assert recordings.cached_features(study, "settings", [replace(entry, marks=Marks(faulty=(2,)))]) == {}
    assert recordings.add_layout(study, with_new_fields(STANDARD)) == entry.layout_key
