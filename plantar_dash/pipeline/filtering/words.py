"""A filter in words that may go into a report: they single nobody out."""

from plantar_dash.model.criteria import FIRST, LATEST, NOT_RECORDED, Criterion, Relation, Where
from plantar_dash.model.wording import count, date_words
from plantar_dash.pipeline.facts import PARTICIPANT, FactColumn, study_facts
from plantar_dash.pipeline.filtering.applying import kept_by
from plantar_dash.pipeline.filtering.typed import entries_in_use
from plantar_dash.study.store import Study

_RELATIONS: dict[Relation, str] = {
    "=": "is",
    "!=": "is not",
    ">=": "is at least",
    "<=": "is at most",
    ">": "is over",
    "<": "is under",
}
_DATE_RELATIONS: dict[Relation, str] = {">=": "is from", "<=": "is up to", ">": "is after", "<": "is before"}
_MEANINGS = {
    ("session", FIRST): "each person's first",
    ("session", LATEST): "each person's latest",
    ("sex", "f"): "female",
    ("sex", "m"): "male",
}
# A value of these is a category, even if it has only one member.
_IMPERSONAL = {"group", "sex", "risk_category", "side", "activity", "device", "synthetic"}
_WITHHELD = "a value that is withheld"


def relation_words(column: FactColumn, relation: Relation) -> str:
    return (_RELATIONS | _DATE_RELATIONS if column.kind == "date" else _RELATIONS)[relation]


def value_words(column: FactColumn, value: str) -> str:
    if value == NOT_RECORDED:
        return "not recorded"
    if column.kind == "date":
        return date_words(value)
    return _MEANINGS.get((column.name, value), value)


def _singles_out(study: Study, column: FactColumn, value: str) -> bool:
    if column.name in _IMPERSONAL or value == NOT_RECORDED or (column.name, value) in _MEANINGS:
        return False
    holders = kept_by(study, (Criterion(column.name, "=", (value,)),), entries_in_use(study))
    return len({entry.label.key for entry in holders}) < 2


def criterion_words(study: Study, criterion: Criterion) -> str:
    column = study_facts(study).columns.get(criterion.column)
    if column is None:
        return "A filter on a column that is no longer shown"
    if column == PARTICIPANT:
        chosen = count(len(criterion.values), "chosen person")
        return f"Only {chosen}" if criterion.relation == "=" else f"Without {chosen}"
    values = [
        _WITHHELD if not criterion.is_limit and _singles_out(study, column, value) else value_words(column, value)
        for value in criterion.values
    ]
    relation = relation_words(column, criterion.relation)
    if (criterion.relation, criterion.values) == ("!=", (NOT_RECORDED,)):
        return f"{column.title} is recorded"
    unit = f" {column.unit}" if column.unit and criterion.is_limit else ""
    return f"{column.title} {relation} {' or '.join(dict.fromkeys(values))}{unit}"


def where_words(study: Study, where: Where) -> str:
    """Such as "Age is at least 60 years; Side is left". Empty for no filter."""
    return "; ".join(criterion_words(study, criterion) for criterion in where)
