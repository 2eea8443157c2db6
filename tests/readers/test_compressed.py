"""A long movie is imported from compressed samples, which must never be unpacked together, nor show in any result."""

import numpy as np
import pytest

from plantar_dash.model import arrays, content
from plantar_dash.pipeline.describing import describe_all
from plantar_dash.readers import pieces, read_file
from plantar_dash.readers.compressed import CompressedRows
from plantar_dash.readers.vendors import common
from plantar_dash.study import recordings
from tests.readers import samples

MOVIES = ["insole/fscan/SubjP01L.asf", "insole/xsensor/xsensor_data.csv", "plate/pressure/emed_test.lst"]


@pytest.mark.parametrize(
    "key",
    [
        np.s_[:],
        np.s_[3:25:4],
        np.s_[5:5],
        np.s_[-1],
        np.s_[[29, 0, 7, 7]],
        np.s_[:, 2],
        np.s_[6:20, [3, 1]],
        np.s_[4, 1],
    ],
    ids=str,
)
def test_indexing_is_an_array_s(key):
    values = np.random.default_rng(0).uniform(0, 300, (30, 4)).astype(np.float32)
    compressed = CompressedRows()
    for piece in np.split(values, [7, 8, 19]):
        compressed.add(piece)
    assert np.array_equal(compressed[key], values[key])
    assert np.array_equal(compressed, values)


@pytest.mark.parametrize("path", MOVIES)
def test_a_long_movie_is_described_and_stored_block_by_block(real_data, study, add, monkeypatch, path):
    data = samples.content(real_data / path)
    expected = describe_all(read_file("P01.txt", data)[1].recordings, "P01.txt")
    monkeypatch.setattr(content, "MOST_HELD_BYTES", 100)
    monkeypatch.setattr(common, "_LONG_MOVIE_BYTES", 100)
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", len(data) // 5)
    monkeypatch.setattr(arrays, "VALUES_AT_ONCE", 20_000)
    monkeypatch.setattr("plantar_dash.study.samples.VALUES_AT_ONCE", 100)
    monkeypatch.setattr(CompressedRows, "__array__", lambda *_, **__: pytest.fail("All was unpacked"))
    assert isinstance(read_file("P01.txt", data, may_compress=True)[1].recordings[0].signal.values, CompressedRows)

    assert [outcome.status for outcome in add({"P01.txt": data})] == ["imported"]
    for stored, (entry, foot) in zip(recordings.entries(study, None), expected, strict=True):
        assert (stored.digest, stored.bouts, stored.quality) == (entry.digest, entry.bouts, entry.quality)
        assert np.array_equal(recordings.signal(study, stored.id).values, foot.signal.values.astype(np.float32))
    assert [outcome.status for outcome in add({"P01.txt": data})] == ["duplicate"]


def test_samples_that_are_rebuilt_from_a_long_movie_are_an_array(real_data, study, add, monkeypatch):
    monkeypatch.setattr(common, "_LONG_MOVIE_BYTES", 100)
    add({"P01L.asf": samples.content(real_data / MOVIES[0])})
    expected = recordings.signal(study, 1).values
    next(study.signals.iterdir()).unlink()
    rebuilt = recordings.signal(study, 1).values
    assert isinstance(rebuilt, np.ndarray)
    assert np.array_equal(rebuilt, expected)
