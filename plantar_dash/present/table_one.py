"""Table 1 of a manuscript: who was analysed."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Breakdown:
    """A way to put people into columns: each person's column by their key, and the columns' order, reference first.

    `title` completes "By ...". People who are in no column count as not recorded.
    """

    title: str
    column_of: Mapping[str, str]
    order: list[str]
