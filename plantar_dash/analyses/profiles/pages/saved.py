"""Saved analyses: name, reopen and delete them, choose the one in use, and compare two to see which feet moved."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, ctx, html, set_props

from plantar_dash.analyses.profiles.analysis import ProfileAnalysis
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest
from plantar_dash.analyses.profiles.pages.moved import moved_feet
from plantar_dash.model.arrays import from_json
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.running import Selected
from plantar_dash.study import audit, references, results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, in_use, roles, tabs, ui, withdrawn
from plantar_dash.ui.navigation import Query

PATH = "/clustering/saved"
_MOST_UNNAMED = 30


class _SelectingOnce(ProfileAnalysis):
    """For one drawing of the list. Most of its analyses differ in their method alone, and so share a cohort."""

    def __init__(self) -> None:
        self._selected: dict[Selection, Selected[ProfileRequest]] = {}

    def select(self, study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
        if request.selection not in self._selected:
            self._selected[request.selection] = super().select(study, request)
        return self._selected[request.selection]


def _listed(study: Study) -> list[Stored]:
    everything = results.listed(study, KIND)
    named = [stored for stored in everything if stored.name]
    unnamed = [stored for stored in everything if not stored.name]
    return named + unnamed[:_MOST_UNNAMED]


def _version_words(stored: Stored | None) -> str:
    return f"Version {stored.version}: " if stored and stored.version else ""


def _name_cell(stored: Stored) -> html.Label | html.B:
    if stored.name and not roles.has("staff"):
        return html.B(stored.name)
    box = dbc.Input(
        id={"name-of": stored.id},
        value=stored.name or "",
        placeholder=f"Analysis {stored.id}",
        debounce=True,
        size="sm",
        maxlength=80,
    )
    return html.Label([html.Span("Name", className="visually-hidden"), box])


def _row(study: Study, stored: Stored, *, is_out_of_date: bool) -> list[Any]:
    request = from_json(stored.request, ProfileRequest)
    version = html.Span(_version_words(stored), id={"version-of": stored.id})
    summary: list[html.Span | str | None] = [version, stored.summary, " ", ui.synthetic_badge(request.selection.set)]
    if is_out_of_date:
        summary += [" ", ui.badge("Out of date", "warning")]
    question = "Delete this analysis? Its recordings stay in the study."
    if references.is_in_use(study, stored.id):
        summary += [" ", in_use.badge(study, stored)]
        question += " It is in use, so participants will have no profile until you put another in use."
    actions = [
        in_use.button(study, stored),
        ui.go("Open", ui.address("/profiles", analysis=stored.id), primary=False),
        ui.for_staff(ui.confirmed_button("Delete", {"delete-analysis": stored.id}, question)),
    ]
    return [
        _name_cell(stored),
        [html.Div(summary), ui.caption(f"{sentences.settings_words(request)} · {request.selection.set}")],
        ui.moment(stored.run_at),
        html.Div(actions, className="d-flex gap-2 justify-content-end"),
    ]


def _list(study: Study, listed: list[Stored]) -> html.Section:
    analysis = _SelectingOnce()
    rows = []
    for stored in listed:
        reason = running.why_out_of_date(study, analysis, stored)
        rows.append(_row(study, stored, is_out_of_date=reason is not None))
    if roles.has("staff"):
        heading = "Name (type to change)"
        rule = "A name that is taken gets a new version. "
    else:
        heading = "Name"
        rule = "Only staff can change a name later, or put other profiles in use. "
    hint = ui.caption(
        "Participants are placed against the profiles in use for their kind of recording. Naming changes none. ",
        rule,
        f"The latest {_MOST_UNNAMED} runs without a name are listed too.",
    )
    table = ui.table([heading, "Result and settings", "Last run", ""], rows, text_columns=3)
    return ui.card("Saved analyses", table, hint)


def _choices(study: Study, *also: str | None) -> dict[str, str]:
    """The listed analyses, and any older one that is being compared."""
    offered = _listed(study)
    offered += [stored for stored in results.listed(study, KIND) if str(stored.id) in also]
    return {str(stored.id): f"{stored.title}: {stored.summary}" for stored in offered}


def _comparison(study: Study, query: Query) -> html.Section:
    title = "Which feet moved?"
    first = query.get("first")
    second = query.get("second")
    choices = _choices(study, first, second)
    if len(choices) < 2:
        return ui.card(title, ui.caption("Run a second analysis, with another k for example, to compare two."))
    if second is None or second not in choices:
        second = next(choice for choice in choices if choice != first)
    if first is None or first not in choices:
        first = next(choice for choice in choices if choice != second)
    fields = [
        ui.field("First", ui.choice("first", choices, first)),
        ui.field("Second", ui.choice("second", choices, second)),
    ]
    return ui.card(
        title,
        html.Div(fields, className="columns"),
        html.Div(moved_feet(study, int(first), int(second)), id="movement"),
        addresses.pinned(PATH, first=first, second=second),
    )


def layout(study: Study, query: Query) -> list[Any]:
    if listed := _listed(study):
        content: list[html.Section | html.Div] = [_list(study, listed), _comparison(study, query)]
    else:
        words = "Every analysis that you run is kept here, with its settings."
        content = [ui.empty("bookmark", "No analyses yet", words, ui.go("Find profiles", "/clustering"))]
    return tabs.page(PATH, withdrawn.notices(study, KIND), html.Div(content, id="saved"))


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output({"version-of": ALL}, "children"),
        Input({"name-of": ALL}, "value"),
        State("first", "value", allow_optional=True),
        State("second", "value", allow_optional=True),
        prevent_initial_call=True,
    )
    @roles.viewer
    def rename(_names: list[str], first: str | None, second: str | None) -> list[str]:
        """The page is not drawn again, since the next name may be half typed."""
        for trigger in ctx.triggered:
            box = ctx.triggered_prop_ids.get(trigger["prop_id"])
            stored = results.get(study, KIND, box["name-of"]) if box else None
            name = (trigger["value"] or "").strip()
            if stored and name != (stored.name or ""):
                references.rename(study, stored.id, name)
                ui.tell("Saved.")
        if first and second:
            options = ui.options(_choices(study, first, second))
            set_props("first", {"options": options})
            set_props("second", {"options": options})
        by_id = {stored.id: stored for stored in results.listed(study, KIND)}
        return [_version_words(by_id.get(output["id"]["version-of"])) for output in ctx.outputs_list]

    @app.callback(Input({"delete-analysis": ALL}, "submit_n_clicks"), prevent_initial_call=True)
    @roles.staff
    def delete(_confirmed: list[int | None]) -> None:
        if not (button := ui.clicked()):
            return
        result_id = int(button["delete-analysis"])
        with study.transaction():
            references.unsave(study, result_id)
            results.delete(study, result_id)
            audit.record(study, "analysis", f"Deleted analysis {result_id}")
        ui.refresh("The analysis is deleted.")

    @app.callback(
        Output("movement", "children"), Input("first", "value"), Input("second", "value"), prevent_initial_call=True
    )
    @roles.viewer
    def compare(first: str, second: str) -> list[Any]:
        addresses.show(PATH, first=first, second=second)
        return moved_feet(study, int(first), int(second))
