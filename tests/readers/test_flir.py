import io
import struct

import numpy as np
import pytest
from PIL import Image

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.readers import read_file
from tests.readers.test_thermal import FLIR_HEADER, SCENE, text_of

R1, B, F, OFFSET, R2 = 14906.216, 1396.5, 1.0, -7261, 0.010956882
ROOM = SCENE + 23


def radiance(celsius):
    return R1 / (R2 * (np.exp(B / (celsius + 273.15)) - F)) - OFFSET


def flir_jpeg(scene_c, *, header=">", records="<", png=None, true_window=1.0, **stated):
    """Skin in a room at 20 °C, from no distance. `png` is the byte order inside a PNG, and `stated` are settings."""
    counts = np.rint(true_window * (0.98 * radiance(scene_c) + 0.02 * radiance(20)) + (1 - true_window) * radiance(20))
    pixels = counts.astype(f"{records}u2").tobytes()
    if png:
        stream = io.BytesIO()
        Image.fromarray(counts.astype(f"{png}u2").view(">u2").astype(np.uint16)).save(stream, "PNG")
        pixels = stream.getvalue()
    raw = struct.pack(f"{records}3H26x", 2, *counts.shape[::-1]) + pixels
    stated = {"emissivity": 0.98, "distance": 0, "reflected": 20, "air": 20, "window_c": 20, "window": 1} | stated
    numbers = [value + 273.15 * (name in ("reflected", "air", "window_c")) for name, value in stated.items()]
    camera = bytearray(0x400)
    struct.pack_into(f"{records}H30x6f4xf", camera, 0, 2, *numbers, 0.5)
    struct.pack_into(f"{records}3f12x5f", camera, 0x58, R1, B, F, 0.006569, 0.01262, -0.002276, -0.00667, 1.9)
    struct.pack_into(f"{records}if", camera, 0x308, OFFSET, R2)
    block = struct.pack(f"{header}20s3I32x", b"FFF", 100, 64, 2)
    block += struct.pack(f"{header}H10x2I12x", 32, 128, len(camera))
    block += struct.pack(f"{header}H10x2I12x", 1, 128 + len(camera), len(raw))
    block += camera + raw
    chunks = [block[start : start + 60_000] for start in range(0, len(block), 60_000)]
    segments = [
        struct.pack(">2sH5s3B", b"\xff\xe1", len(chunk) + 10, b"FLIR", 1, number, len(chunks) - 1) + chunk
        for number, chunk in enumerate(chunks)
    ]
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "JPEG")
    return b"\xff\xd8" + b"".join(segments) + picture.getvalue()[2:]


def read(data, answers=None):
    contents = read_file("P1.jpg", data, answers)[1]
    return contents.recordings[0].samples.temperature_c, " ".join(contents.notes)


@pytest.mark.parametrize("header", "<>")
@pytest.mark.parametrize("records", "<>")
@pytest.mark.parametrize("png", [None, "<", ">"])
def test_every_byte_order_gives_the_scene(header, records, png):
    image, notes = read(flir_jpeg(ROOM, header=header, records=records, png=png))
    np.testing.assert_allclose(image, ROOM, atol=0.01)
    assert not notes


@pytest.mark.parametrize(
    ("stated", "words"),
    [
        ({"emissivity": 0.6}, "emissivity 0.60"),
        ({"emissivity": 0}, "emissivity 0.00"),
        ({"emissivity": np.nan}, "emissivity nan"),
        ({"reflected": 298, "window": 0.82}, "reflected temperature 298 °C and window transmission 0.82"),
        ({"reflected": -40}, "reflected temperature -40 °C"),
        ({"distance": 500, "air": 90}, "air temperature 90 °C and distance 500 m"),
        ({"window": 0.5, "window_c": 200}, "window temperature 200 °C"),
    ],
)
def test_settings_that_cannot_fit_skin_are_replaced(stated, words):
    image, notes = read(flir_jpeg(ROOM, **stated))
    np.testing.assert_allclose(image, ROOM, atol=0.1)
    assert words in notes


@pytest.mark.parametrize(("true_window", "answer"), [(0.8, "window"), (1, "no-window")])
def test_only_the_user_knows_of_a_window(true_window, answer):
    data = flir_jpeg(ROOM, true_window=true_window, window=0.8)
    with pytest.raises(NeedsInput) as asked:
        read(data)
    np.testing.assert_allclose(read(data, {asked.value.question.key: answer})[0], ROOM, atol=0.01)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("0.94", "0.60", "emissivity 0.60"), ("20.0 °C", "298.0 °C", "298 °C"), ("20.0 °C", "400 K", "127 °C")],
)
def test_a_matrix_exported_with_such_settings_is_refused(old, new, words):
    assert read_file("a.csv", (FLIR_HEADER + text_of(ROOM)).encode())[1].recordings
    with pytest.raises(Refused, match=f"{words}, which cannot fit skin"):
        read_file("a.csv", (FLIR_HEADER.replace(old, new) + text_of(ROOM)).encode())


def test_damage_anywhere_is_refused_or_read():
    data, random = flir_jpeg(ROOM, png="<"), np.random.default_rng(0)
    refused = 0
    for place in range(2, 330):
        try:
            image, _ = read(data[:place] + bytes([random.integers(256)]) + data[place + 1 :])
            assert np.isfinite(image).all()
        except Refused:
            refused += 1
    assert refused > 10
