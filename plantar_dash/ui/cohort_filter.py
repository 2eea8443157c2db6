"""The control of the cohort filter: a row for each criterion, and how many people and feet it leaves."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, dcc, html
from dash.exceptions import PreventUpdate

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.criteria import FIRST, LATEST, Criterion, Relation, Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.facts import FactColumn, study_facts
from plantar_dash.pipeline.filtering.typed import checked, entries_in_use, values_in, with_ids
from plantar_dash.pipeline.filtering.words import relation_words, value_words, where_words
from plantar_dash.pipeline.flow import headcount
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, roles, ui

_LIMITS: tuple[Relation, ...] = (">=", "<=", ">", "<")
_CHOICES: tuple[Relation, ...] = ("=", "!=")
_MOST_LEVELS = 5  # A sheet's column with no more numbers than this is taken for categories.
_MARK = ":"  # Before each value in a list, since an empty one means that nothing is chosen.
_NOTHING = "-"
_HELP = (
    "Only recordings that meet every line are taken. An empty cell meets no line, unless you choose “not recorded”. "
    "First and latest sessions are each person's own, among those that meet the other lines."
)

# The recordings that a filter leaves, given the values of the form's other controls.
Taken = Callable[[Where, Sequence[Any]], list[Entry]]


def _hex(text: str) -> str:
    return text.encode().hex()


def _size(entries: Callable[[], list[Entry]]) -> html.Span:
    try:
        taken = entries()
    except Refused as refusal:
        return html.Span(str(refusal), className="refused")
    return html.Span(str(headcount(taken)) if taken else "None of the study's recordings is taken.")


def _offered_columns(study: Study) -> dict[str, str]:
    """Those in which the recordings differ."""
    facts = study_facts(study)

    def offered() -> dict[str, str]:
        entries = entries_in_use(study)
        return {
            _hex(name): one.title
            for name, one in facts.columns.items()
            if name == "session" or facts.varies(entries, name)
        }

    return study.until_changed("columns to filter by", offered)


def _new_row(study: Study, name: str, rows: list[Criterion]) -> Criterion:
    facts = study_facts(study)
    column = facts.column(name)
    has_levels = column.heading and len(values_in(column, facts, entries_in_use(study))) <= _MOST_LEVELS
    if column.kind in ("text", "grade") or (column.kind == "number" and has_levels):
        return Criterion(name, "=", ())
    has_lower_limit = any(row.column == name and row.relation in (">=", ">") for row in rows)
    return Criterion(name, "<=" if has_lower_limit else ">=", ())


def _value_choices(study: Study, column: FactColumn, chosen: Sequence[str]) -> dict[str, str]:
    facts = study_facts(study)
    present = values_in(column, facts, entries_in_use(study)) if column.name in facts.columns else []
    by_order = [FIRST, LATEST] if column.name == "session" else []
    return {_MARK + value: value_words(column, value) for value in [*by_order, *present, *chosen]}


def rows_from(ids: list[dict[str, str]], relations: list[str], values: list[Any]) -> list[Criterion]:
    """As they stand in the form, unchecked. One that is not filled in has no values."""
    rows = []
    for row_id, relation, given in zip(ids, relations, values, strict=True):
        if isinstance(given, list):
            typed = tuple(value.removeprefix(_MARK) for value in given)
        else:
            typed = (given,) if given and given.strip() else ()
        rows.append(Criterion(bytes.fromhex(row_id["column"]).decode(), cast(Relation, relation), typed))
    return rows


def where_in_form(study: Study, *row_values: Any) -> Where:
    """From the values of `FilterControl.states`."""
    return checked(study, [row for row in rows_from(*row_values) if row.values])


@dataclass(frozen=True)
class FilterControl:
    """`name` tells one page's control from another's."""

    name: str

    def _id(self, part: str, column: Any = ALL, row: Any = ALL) -> dict[str, Any]:
        return {f"filter-{part}": self.name, "column": column, "row": row}

    @property
    def states(self) -> list[State]:
        return [State(self._id("values"), "id"), *(State(self._id(part), "value") for part in ("relation", "values"))]

    @property
    def inputs(self) -> list[Input]:
        return [Input(state.component_id, state.component_property) for state in self.states]

    def _row(self, study: Study, criterion: Criterion, number: int) -> html.Div:
        column = study_facts(study).columns.get(criterion.column)
        column = column or FactColumn(criterion.column, f"{criterion.column} (no longer shown)")
        ids = {part: self._id(part, _hex(column.name), number) for part in ("relation", "values", "remove")}
        offered = _LIMITS if criterion.is_limit else _CHOICES
        relations: dict[str, str] = {one: relation_words(column, one) for one in offered}
        values: Any
        if criterion.is_limit:
            example = "YYYY-MM-DD" if column.kind == "date" else "Any"
            values = dbc.Input(
                id=ids["values"], value="".join(criterion.values), placeholder=example, autocomplete="off"
            )
        else:
            choices = ui.options(_value_choices(study, column, criterion.values))
            chosen = [_MARK + value for value in criterion.values]
            values = dcc.Dropdown(choices, chosen, multi=True, placeholder="Any", id=ids["values"])
        spoken = ui.attributes(aria_label=f"Remove the filter on {column.title}")

        def labelled(words: str, control: Any) -> html.Label:
            return html.Label([html.Span(words, className="visually-hidden"), control])

        parts = [
            html.Span(column.title_with_unit, className="filter-column"),
            labelled(f"Rule for {column.title}", ui.choice(ids["relation"], relations, criterion.relation)),
            html.Div(labelled(column.title, values) if criterion.is_limit else values, className="filter-values"),
            html.Button(ui.icon("x-lg"), id=ids["remove"], className="btn btn-sm", **spoken),
        ]
        # A new key, so that no row inherits what was typed in the one that stood in its place.
        group = ui.attributes(role="group", aria_label=column.title)
        return html.Div(parts, className="filter-row", key=secrets.token_hex(4), **group)

    def _rows(self, study: Study, criteria: Sequence[Criterion]) -> list[html.Div]:
        return [self._row(study, criterion, number) for number, criterion in enumerate(criteria)]

    def field(self, study: Study, where: Where, taken: Callable[[], list[Entry]]) -> html.Div:
        add = ui.choice(f"{self.name}-filter-add", {_NOTHING: "Add a filter…", **_offered_columns(study)}, _NOTHING)
        title = html.Div(
            [html.Label("Filter", htmlFor=f"{self.name}-filter-add"), ui.explain(_HELP)], className="field-name"
        )
        rows = html.Div(self._rows(study, with_ids(study, where)), id=f"{self.name}-filter-rows")
        size = html.Div(_size(taken), id=f"{self.name}-filter-size", className="filter-size", role="status")
        return html.Div([title, rows, html.Div([add, size], className="filter-foot")], className="field cohort-filter")

    def register(self, app: Dash, study: Study, taken: Taken, control_ids: Sequence[str] = ()) -> None:
        add = f"{self.name}-filter-add"

        @app.callback(
            Output(f"{self.name}-filter-rows", "children"),
            Output(add, "value"),
            Input(add, "value"),
            Input(self._id("remove"), "n_clicks"),
            *self.states,
            prevent_initial_call=True,
        )
        @roles.viewer
        def change_rows(added: str, clicks: list[int | None], *row_values: Any) -> tuple[list[html.Div], str]:
            if added == _NOTHING and not any(clicks):
                raise PreventUpdate
            rows = [row for row, removed in zip(rows_from(*row_values), clicks, strict=True) if not removed]
            if added != _NOTHING:
                rows.append(_new_row(study, bytes.fromhex(added).decode(), rows))
            return self._rows(study, rows), _NOTHING

        @app.callback(
            Output(f"{self.name}-filter-size", "children"),
            *self.inputs,
            *(Input(control_id, "value") for control_id in control_ids),
            prevent_initial_call=True,
        )
        @roles.viewer
        def count_again(ids: list[dict[str, str]], relations: list[str], values: list[Any], *others: Any) -> html.Span:
            return _size(lambda: taken(where_in_form(study, ids, relations, values), others))


def in_address(where: Where) -> str | None:
    """For the setting "where" of a view that stores no result. Participants are in it by their handles."""
    return to_json(where) if where else None


def where_in_address(study: Study, text: str | None) -> Where:
    try:
        where = from_json(text or "[]", tuple[Criterion, ...])
    except ValueError:
        raise Refused("The filter in this address is incomplete. Open the page from the sidebar.") from None
    return checked(study, with_ids(study, where))


@dataclass(frozen=True)
class FilterPanel:
    """For a view that stores no result, and so keeps its filter in the address."""

    name: str

    def panel(self, study: Study, where: Where, taken: Callable[[], list[Entry]]) -> html.Details:
        words = html.Span(where_words(study, where) or "Everyone", className="caption ms-2")
        apply = html.Div(dbc.Button("Apply the filter", id=f"{self.name}-filter-apply"), className="field")
        form = html.Div([FilterControl(self.name).field(study, where, taken), apply], className="toolbar")
        return html.Details([html.Summary(["Change the cohort", words]), form], className="panel fold")

    def register(self, app: Dash, study: Study, taken: Taken, control_ids: Sequence[str] = ()) -> None:
        control = FilterControl(self.name)
        control.register(app, study, taken, control_ids)
        others = [State(control_id, "value") for control_id in control_ids]

        @app.callback(
            Input(f"{self.name}-filter-apply", "n_clicks"), *control.states, *others, prevent_initial_call=True
        )
        @roles.viewer
        def apply(_clicks: int, ids: list[dict[str, str]], relations: list[str], values: list[Any], *rest: Any) -> None:
            where = where_in_form(study, ids, relations, values)
            taken(where, rest)  # This refuses a filter that leaves nobody.
            addresses.advance(where=in_address(where))
