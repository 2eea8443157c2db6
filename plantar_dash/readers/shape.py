"""What one column's first cells show, whatever its heading says: a clock, a wave, or IDs."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.readers.numbers import MISSING

MANY_ROWS = 12  # In fewer, a column can run smoothly by chance.
FEW_ROWS = 3  # Fewer have no shape at all.
_LEAST_STEPS = 8
_MOST_PEOPLE = 1000
_MOSTLY = 0.8
_UNIX_TIME_S = 1e9
# In rows that are independent of each other, the mean step is at least the mean distance from the mean.
_SMOOTH_STEP = 0.6
_LEAST_SPREAD_OF_PEOPLE = 0.05  # SD over mean. Their ages and weights differ by three times that.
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


def is_of_numbers(cells: Cells) -> bool:
    return bool(len(_numbers(cells)))


def _steps(values: Floats) -> Floats:
    """Without those of zero, since a person's rows repeat their details."""
    steps = np.diff(values)
    return np.asarray(steps[steps != 0])


def _usual_rise(steps: Floats, tolerance: float) -> float | None:
    """None unless nearly all steps are upwards and alike."""
    if len(steps) < FEW_ROWS - 1 or np.mean(steps > 0) < 0.95:
        return None
    usual = float(np.median(steps))
    return usual if np.mean(np.abs(steps - usual) < tolerance * usual) >= _MOSTLY else None


def _is_time_of_day(cells: Cells) -> bool:
    """Within a few minutes."""
    minutes = [match[1] for cell in cells if (match := _TIME_OF_DAY.fullmatch(cell))]
    runs_within_minutes = len(set(minutes)) <= len(cells) / 3 and len(set(cells)) > len(set(minutes))
    return len(minutes) >= _MOSTLY * len(cells) and runs_within_minutes


def is_steady_clock(cells: Cells, *, may_count: bool = False) -> bool:
    """Later by one step on every row, which chance does not give. Steps of 1 may as well count people."""
    # Feet that take turns by row may each have their own clock.
    for every in (1, 2) if len(cells) >= MANY_ROWS else (1,):
        rise = _usual_rise(np.diff(_numbers(cells[::every])), tolerance=0.2)
        if rise and (may_count or rise not in (1, every)):
            return True
    return _is_time_of_day(cells)


def is_rough_clock(cells: Cells) -> bool:
    """With uneven or repeated stamps. A column by which a list is sorted can look the same."""
    for every in (1, 2) if len(cells) >= MANY_ROWS else ():
        steps = _steps(_numbers(cells[::every]))
        if len(steps) >= _LEAST_STEPS and _usual_rise(steps, tolerance=0.5) not in (None, 1, every):
            return True
    return False


def is_stopwatch(cells: Cells) -> bool:
    """Rises evenly by less than a second, also where it starts again for each person or foot."""
    steps = _steps(_numbers(cells))
    rise = _usual_rise(steps[steps > 0], tolerance=0.2)
    return rise is not None and rise < 1 and bool(np.mean(steps > 0) >= 0.5)


def starts_again(cells: Cells) -> bool:
    """A steady clock that goes back to zero, as for each person of a logger's file."""
    zeros = [row for row, cell in enumerate(cells) if starts_at_zero([cell])]
    return len(zeros) > 1 and zeros[0] == 0 and is_steady_clock(cells[: zeros[1]])


def is_numbering(cells: Cells) -> bool:
    """Small whole numbers from 1 could be people's, whatever their heading."""
    values = _numbers(cells)
    return bool(len(values)) and values.min() >= 1 and values.max() < _MOST_PEOPLE and could_be_ids(cells)


def starts_at_zero(cells: Cells) -> bool:
    """As a clock does. People are numbered from 1."""
    return _numbers(cells)[:1].tolist() == [0]


def is_unix_time(cells: Cells) -> bool:
    """Large enough to count the seconds or milliseconds since 1970."""
    values = _numbers(cells)
    return bool(len(values)) and bool(values.min() >= _UNIX_TIME_S)


def is_wave(cells: Cells) -> bool:
    """Numbers that rise and fall smoothly. A column by which a list is sorted goes only one way."""
    values = _numbers(cells)
    steps = _steps(values)
    if len(cells) < MANY_ROWS or len(steps) < _LEAST_STEPS or min(np.sum(steps > 0), np.sum(steps < 0)) < 3:
        return False
    return bool(np.abs(steps).mean() < _SMOOTH_STEP * np.abs(values - values.mean()).mean())


def keeps_its_level(cells: Cells) -> bool:
    """As a sensor under a foot at rest does. People differ more."""
    values = _numbers(cells)
    if not len(values):
        return len(set(stated(cells))) <= 1
    return bool(values.std() <= _LEAST_SPREAD_OF_PEOPLE * np.abs(values).mean())


def could_be_ids(cells: Cells) -> bool:
    """Whole numbers or texts that differ from row to row, or that stay for a person's few rows or come round again."""
    texts = stated(cells)
    if len(set(texts)) < 2 or not has_few_rows_each(texts) or _is_time_of_day(texts):
        return False
    values = _numbers(texts)
    if not len(values):
        return True
    if np.any(values % 1) or values.min() < 0:
        return False
    runs = [value for value, _ in groupby(values.tolist())]
    return len(set(runs)) == len(runs) or bool(np.mean(_steps(values) > 0) >= 2 / 3)


def has_few_rows_each(cells: Cells) -> bool:
    texts = stated(cells)
    return len(texts) < MANY_ROWS * len(set(texts))


def is_list_of_codes(cells: Cells) -> bool:
    """Codes of people or of trials, which a recording would repeat on row after row."""
    codes = [cell for cell in cells if is_code(cell)]
    is_of_codes = len(codes) >= _MOSTLY * len(stated(cells))
    return is_of_codes and len(set(codes)) > 1 and len(set(codes)) > len(cells) / 5
