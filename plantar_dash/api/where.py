"""The parameter `where` of every function."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TypeAlias

from plantar_dash.api import checks
from plantar_dash.model.criteria import Criterion, Where
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.study.store import Study

# Texts such as "age>=60", or a dict from a column to its value or values.
WhereArgument: TypeAlias = str | Sequence[str] | Mapping[str, object] | None


def criteria_in(where: object) -> list[Criterion | str]:
    if where is None:
        return []
    if not isinstance(where, Mapping):
        texts = checks.several(where)
        if not all(isinstance(text, str) for text in texts):
            raise checks.invalid("where", 'texts such as "age>=60", or a dict from column to value', where)
        return list(texts)
    criteria: list[Criterion | str] = []
    for column, wanted in where.items():
        values = checks.several(wanted)
        if not values or not all(isinstance(value, str | Real) for value in values):
            raise checks.invalid(f"where[{column!r}]", "a text, a number or a list of them", wanted)
        criteria.append(Criterion(checks.text("each key of where", column), "=", tuple(map(str, values))))
    return criteria


def where_from(study: Study, where: object) -> Where:
    return checked(study, criteria_in(where))
