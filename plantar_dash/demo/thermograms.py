"""Synthetic thermograms of the cohort's soles."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.participant import PATIENT, Participant
from plantar_dash.model.recording import SIDES, SYNTHETIC_MARK, Side
from plantar_dash.model.sole import SOLE_EDGES

_FIRST_DAY = date(2025, 1, 6)
_ROWS = 80
_COLUMNS = 34
# `along` runs from the toes (0) to the heel (1), and `across` from medial to lateral in the units of the outline.
_ALONG, _ACROSS = np.meshgrid(np.linspace(0, 1, _ROWS), np.linspace(-2.2, 2.4, _COLUMNS), indexing="ij")
# Each toe's place along and across, and its half length and half width.
_TOES = (
    (0.085, -0.95, 0.088, 0.66),
    (0.080, 0.12, 0.070, 0.36),
    (0.110, 0.80, 0.065, 0.33),
    (0.150, 1.36, 0.060, 0.31),
    (0.205, 1.78, 0.058, 0.28),
)
_HOT_SPOT = (0.29, -1.35, 0.09, 0.75)
_HOT_SPOT_C = (0.0, 4.6, 5.0)
_WHOLE_IMAGE_EVERY = 9


def _patch(along: float, across: float, length: float, width: float) -> Floats:
    return np.exp(-(((_ALONG - along) / length) ** 2) - ((_ACROSS - across) / width) ** 2)


def sole(random: np.random.Generator, side: Side, level_c: float, butterfly: float, hot_spot_c: float = 0) -> Floats:
    """A healthy sole (`butterfly` 1) has a warm arch and cool toes; at 0 it is evenly warm."""
    slices = (np.arange(SOLE_EDGES.shape[1]) + 0.5) / SOLE_EDGES.shape[1]
    medial, lateral = (np.interp(_ALONG, slices, edge) for edge in SOLE_EDGES)
    heel = np.sqrt(np.clip(1 - (np.maximum(_ALONG - 0.92, 0) / 0.085) ** 2, 0, 1))
    toes = np.max([_patch(*toe) for toe in _TOES], axis=0)
    on_foot = np.abs(_ACROSS - (medial + lateral) / 2) < heel * (lateral - medial) / 2
    on_foot = on_foot & (0.125 + 0.025 * np.maximum(_ACROSS, 0) ** 2 < _ALONG) | (toes > np.exp(-1))
    pattern = 2.6 * _patch(0.54, -1.2, 0.19, 1.7) - 2.2 * _patch(0.03, 0.3, 0.16, 4) - 0.7 * _patch(1, 0.4, 0.15, 2)
    blotches = sum(
        random.normal(0, 0.3) * _patch(random.uniform(0, 1), random.uniform(-2, 2), 0.09, 0.9) for _ in range(12)
    )
    image = level_c + butterfly * pattern + blotches + 0.5 * toes + hot_spot_c * _patch(*_HOT_SPOT)
    image = np.where(on_foot, image + random.normal(0, 0.05, image.shape), np.nan)
    return image if side == "left" else image[:, ::-1]


def _whole_image(random: np.random.Generator, feet: list[Floats]) -> Floats:
    """Seen from below, so the left foot is on the right. The toes lean outwards."""
    rows, columns = np.indices((104, 128))
    image = min(map(np.nanmin, feet)) - 4 + rows / 120 + np.sin(columns / 25) / 4 + random.normal(0, 0.08, rows.shape)
    for foot, outwards in zip(feet, (1, -1), strict=True):
        angle = outwards * random.uniform(0.05, 0.3)
        down = rows - 52
        right = columns - 64 - 29 * outwards
        row = np.rint(_ROWS / 2 + down * np.cos(angle) - right * np.sin(angle)).astype(int)
        column = np.rint(_COLUMNS / 2 + down * np.sin(angle) + right * np.cos(angle)).astype(int)
        placed = np.pad(foot, 1, constant_values=np.nan)[
            (row + 1).clip(0, _ROWS + 1), (column + 1).clip(0, _COLUMNS + 1)
        ]
        image = np.where(np.isnan(placed), image, placed)
    return np.asarray(image)


def _text(image: Floats) -> str:
    line = ",".join(["%.4g"] * image.shape[1]) + "\n"
    return f"{SYNTHETIC_MARK}\n" + (line * len(image)) % tuple(np.nan_to_num(image).ravel().tolist())


def files(random: np.random.Generator, people: Sequence[Participant]) -> Iterator[tuple[str, str]]:
    """The first patient comes on three days, and has a hot spot under the right forefoot on the last two."""
    watched = next((person for person in people if person.group == PATIENT), None)
    for number, person in enumerate(people):
        is_patient = person.group == PATIENT
        level_c = random.normal(29.2, 1.9) if is_patient else random.normal(26.6, 1.4)
        butterfly = random.normal(0.4, 0.3) if is_patient else random.normal(0.95, 0.25)
        for day, hot_c in enumerate(_HOT_SPOT_C if person is watched else (0.0,)):
            name = f"thermal/{person.id}_{_FIRST_DAY + timedelta(number + day)}"
            feet = [
                sole(random, side, level_c + random.normal(0, 0.2), butterfly, hot_c * (side == "right"))
                for side in SIDES
            ]
            if number % _WHOLE_IMAGE_EVERY == 2 and person is not watched:
                yield f"{name}.csv", _text(_whole_image(random, feet))
            else:
                yield from (
                    (f"{name}_{side[0].upper()}.csv", _text(foot)) for side, foot in zip(SIDES, feet, strict=True)
                )
