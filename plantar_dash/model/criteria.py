"""A cohort filter, as it is stored with a request. `pipeline/filtering.py` makes and applies one."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Relation = Literal["=", "!=", ">=", "<=", ">", "<"]

# As values of the column "session", these stand for each person's own first and latest.
FIRST = "first"
LATEST = "latest"
# As a value, this stands for a cell that is empty.
NOT_RECORDED = ""


@dataclass(frozen=True)
class Criterion:
    """With "=" the column has one of the `values`, and with "!=" none of them. A limit has one value.

    The values of the column "participant" are handles, so that no request holds an ID.
    """

    column: str
    relation: Relation
    values: tuple[str, ...]

    @property
    def is_limit(self) -> bool:
        return self.relation not in ("=", "!=")


# A recording must meet them all.
Where: TypeAlias = tuple[Criterion, ...]
