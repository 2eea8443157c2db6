"""What a table's first rows show of its kind, whatever its headings say: samples in time, or people."""

import re
from collections.abc import Sequence

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.readers.numbers import MISSING

MANY_ROWS = 12  # In fewer, a column can run smoothly by chance.
_LEAST_STEPS = 8
_MOSTLY = 0.8
# In rows that are independent of each other, the mean step is at least the mean distance from the mean.
_SMOOTH_STEP = 0.6
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_CODE = re.compile(r"(?=.*\d)[^\W\d_][\w-]{0,19}( \d+)?|\d{1,3}[-_]\d{2,4}")
_TIME_OF_DAY = re.compile(r"(.*\d:\d\d):\d.*")

Cells = Sequence[str]


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def is_code(text: str) -> bool:
    """As `P017`, `Subject 4` and `01-003`."""
    return bool(_CODE.fullmatch(text))


def stated(cells: Cells) -> list[str]:
    return [cell for cell in cells if cell.casefold() not in MISSING]


def _numbers(cells: Cells) -> Floats:
    """Empty unless the column is one of numbers."""
    numbers = [float(cell.replace(",", ".")) for cell in cells if is_number(cell)]
    return np.array(numbers if len(numbers) >= _MOSTLY * len(stated(cells)) else []).clip(-1e30, 1e30)


def _steps(values: Floats) -> Floats:
    """Without those of zero, since a person's rows repeat their details."""
    steps = np.diff(values)
    return np.asarray(steps[steps != 0])


def _rises_evenly(values: Floats, counting_steps: tuple[int, ...]) -> bool:
    steps = _steps(values)
    if len(steps) < _LEAST_STEPS or np.mean(steps > 0) < 0.95:
        return False
    usual = np.median(steps)
    return bool(usual not in counting_steps and np.mean(np.abs(steps - usual) < usual / 2) >= _MOSTLY)


def is_clock(cells: Cells) -> bool:
    """Times of day within a few minutes, or numbers that rise evenly. Steps of 1 may as well count people."""
    if len(cells) < MANY_ROWS:
        return False
    minutes = [match[1] for cell in cells if (match := _TIME_OF_DAY.fullmatch(cell))]
    if len(minutes) >= _MOSTLY * len(cells):
        return len(set(minutes)) <= len(cells) / 3 and len(set(cells)) > len(set(minutes))
    # Feet that take turns by row may each have their own clock.
    return any(_rises_evenly(_numbers(cells[::every]), counting_steps=(1, every)) for every in (1, 2))


def counts_from_zero(cells: Cells) -> bool:
    """As whole seconds do. People are numbered from 1."""
    values = _numbers(cells)
    return len(values) >= MANY_ROWS and bool(values[0] == 0) and _rises_evenly(values, counting_steps=())


def is_wave(cells: Cells) -> bool:
    """Numbers that rise and fall smoothly. A column by which a list is sorted goes only one way."""
    values = _numbers(cells)
    steps = _steps(values)
    if len(cells) < MANY_ROWS or len(steps) < _LEAST_STEPS or min(np.sum(steps > 0), np.sum(steps < 0)) < 3:
        return False
    return bool(np.abs(steps).mean() < _SMOOTH_STEP * np.abs(values - values.mean()).mean())


def has_fractions(cells: Cells) -> bool:
    return bool(np.any(_numbers(cells) % 1))


def has_few_rows_each(cells: Cells) -> bool:
    texts = stated(cells)
    return len(texts) < MANY_ROWS * len(set(texts))


def is_list_of_codes(cells: Cells) -> bool:
    """Codes of people or of trials, which a recording would repeat on row after row."""
    codes = [cell for cell in cells if is_code(cell)]
    is_of_codes = len(codes) >= _MOSTLY * len(stated(cells))
    return is_of_codes and len(set(codes)) > 1 and len(set(codes)) > len(cells) / 5
