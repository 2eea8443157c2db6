"""Tables with columns for both feet, in which each row may hold only one of them."""

from collections.abc import Mapping

import numpy as np

from plantar_dash.model.arrays import Floats, Mask, has_any_value, taken_rows
from plantar_dash.model.recording import Side


def own_rows(values_of: Mapping[Side | None, Floats]) -> Mapping[Side | None, Mask | slice]:
    """Each foot's rows. Where the feet mostly share their rows, all belong to both, and an empty one is a loss."""
    all_rows = dict.fromkeys(values_of, slice(None))
    if len(values_of) != 2:
        return all_rows
    first, second = map(has_any_value, values_of.values())
    fewest = min(first.sum(), second.sum())
    if fewest < 2 or (first & second).sum() >= fewest / 2:
        return all_rows

    # A row with neither foot is a lost sample of the one whose turn it was.
    empty = ~first & ~second
    row = np.arange(len(empty))
    last_filled = np.maximum.accumulate(np.where(empty, np.argmin(empty), row))
    is_turn_of_first = first[last_filled] == ((row - last_filled) % 2 == 0)
    turns = (first | (empty & is_turn_of_first), second | (empty & ~is_turn_of_first))
    return dict(zip(values_of, turns, strict=True))


def in_turns(values: Floats, turns: Mask | slice) -> Floats:
    """One foot's values in its own rows. The others are given up."""
    return values[turns] if isinstance(turns, slice) else taken_rows(values, np.flatnonzero(turns), overwrite=True)
