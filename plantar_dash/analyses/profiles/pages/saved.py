"""Saved analyses: name, reopen and delete them, and compare two to see which feet moved."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, ctx, html, no_update

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.comparisons import movement
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest, load_profiles
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.model.arrays import from_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.pipeline import running
from plantar_dash.present.table import Table
from plantar_dash.study import audit, references
from plantar_dash.study import results as stored_results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, basis, results, roles, tabs, ui, withdrawn
from plantar_dash.ui.grid import grid
from plantar_dash.ui.navigation import Query

PATH = "/clustering/saved"
_MOST_UNNAMED = 30


def _listed(study: Study) -> list[Stored]:
    everything = stored_results.listed(study, KIND)
    return [s for s in everything if s.name] + [s for s in everything if not s.name][:_MOST_UNNAMED]


def _list(study: Study, listed: list[Stored]) -> html.Div:
    rows = []
    for stored in listed:
        request = from_json(stored.request, ProfileRequest)
        stale = ui.badge("Out of date", "warning") if running.why_out_of_date(study, PROFILES, stored) else None
        synthetic = ui.synthetic_badge(request.selection.set)
        name = dbc.Input(
            id={"name-of": stored.id},
            value=stored.name or "",
            placeholder=stored.title,
            debounce=True,
            size="sm",
            maxlength=80,
        )
        delete = ui.confirmed_button(
            "Delete", {"delete-analysis": stored.id}, f"Delete “{stored.title}”? Its recordings stay in the study."
        )
        about = [
            html.Div(
                [f"Version {stored.version}: " * bool(stored.version), stored.summary, " ", synthetic, " ", stale]
            ),
            ui.caption(sentences.settings_words(request)),
        ]
        actions = [ui.go("Open", ui.address("/profiles", analysis=stored.id), primary=False), ui.for_staff(delete)]
        named: Any = html.Label([html.Span("Name", className="visually-hidden"), name])
        if stored.name and not roles.has("staff"):
            named = html.B(stored.name)
        rows.append(
            [named, about, ui.moment(stored.run_at), html.Div(actions, className="d-flex gap-2 justify-content-end")]
        )
    heading = "Name (type to change)" if roles.has("staff") else "Name"
    return ui.table([heading, "Result and settings", "Last run", ""], rows, text_columns=3)


def _movement(study: Study, first: int, second: int) -> list[Any]:
    before, after = load_profiles(study, first), load_profiles(study, second)
    try:
        change = movement(before, after)
    except Refused as refusal:
        return [ui.notice(str(refusal))]
    heads = [[*map(cards.profile_name, result.shown), "Unusual feet"] for result in (before, after)]
    rows = [
        [
            heads[0][a],
            *(
                ui.badge(str(n), "success" if change.pairs.get(a) == b else "warning") if n else "·"
                for b, n in enumerate(row)
            ),
        ]
        for a, row in enumerate(change.counts)
    ]
    names = [{c.number: f"{c.number} {c.name}" for c in result.shown} for result in (before, after)]
    moved = Table(
        ["Foot", "In the first", "In the second"],
        [
            [str(a.entry.label), *(n.get(f.cluster or 0, "Unusual foot") for n, f in zip(names, (a, b), strict=True))]
            for a, b in change.moved
        ],
    )
    links = [results.recording_address(foot.entry, after.request.preprocessing) for _, foot in change.moved]
    return [
        ui.finding(
            f"{len(change.moved):,} of the {count(change.shared, 'foot')} in both analyses "
            f"moved to another {after.noun}.",
            f"{after.noun.capitalize()}s are paired by the feet they share, whatever their numbers. "
            "Green stayed; amber moved.",
        ),
        basis.analysis(study, first),
        basis.analysis(study, second),
        ui.table(["First ↓ · Second →", *heads[1]], rows),
        html.Div(grid(moved, "moved", links, {"Foot": {"width": 320}}), className="mt-3") if change.moved else None,
    ]


def _comparison(study: Study, listed: list[Stored], query: Query) -> html.Section:
    if len(listed) < 2:
        return ui.card(
            "Which feet moved?", ui.caption("Run a second analysis, with another k for example, to compare two.")
        )
    options = {str(stored.id): f"{stored.title}: {stored.summary}" for stored in listed}
    first, second = (
        query[n] if query.get(n) in options else str(s.id) for n, s in (("first", listed[1]), ("second", listed[0]))
    )
    fields = [
        ui.field("First", ui.choice("first", options, first)),
        ui.field("Second", ui.choice("second", options, second)),
    ]
    shown = html.Div(_movement(study, int(first), int(second)), id="movement")
    return ui.card("Which feet moved?", html.Div(fields, className="columns"), shown)


def _content(study: Study, query: Query) -> list[Any]:
    if not (listed := _listed(study)):
        words = "Every analysis that you run is kept here, with its settings."
        return [ui.empty("bookmark", "No analyses yet", words, ui.go("Find profiles", "/clustering"))]
    hint = ui.caption(
        "Naming an analysis freezes it as reference profiles, against which participants' new recordings are placed. ",
        "A name that is in use gets a new version. " if roles.has("staff") else "Only staff can change a name later. ",
        f"The latest {_MOST_UNNAMED} runs without a name are listed too.",
    )
    return [ui.card("Saved analyses", _list(study, listed), hint), _comparison(study, listed, query)]


def layout(study: Study, query: Query) -> list[Any]:
    return tabs.page(PATH, withdrawn.notices(study, KIND), html.Div(_content(study, query), id="saved"))


def register(app: Dash, study: Study) -> None:
    @app.callback(Input({"name-of": ALL}, "value"), prevent_initial_call=True)
    @roles.viewer
    def rename(_names: list[str]) -> None:
        for trigger in ctx.triggered:
            field = ctx.triggered_prop_ids.get(trigger["prop_id"])
            stored = field and stored_results.get(study, KIND, field["name-of"])
            if stored and (stored.name or "") != (trigger["value"] or "").strip():
                with study.transaction():
                    references.save(study, field["name-of"], None)
                    references.save(study, field["name-of"], (trigger["value"] or "").strip() or None)
                ui.refresh("Saved.")

    @app.callback(
        Output("saved", "children"), Input({"delete-analysis": ALL}, "submit_n_clicks"), prevent_initial_call=True
    )
    @roles.staff
    def delete(_confirmed: list[int | None]) -> Any:
        if not (button := ui.clicked()):
            return no_update
        with study.transaction():
            references.save(study, button["delete-analysis"], None)
            stored_results.delete(study, button["delete-analysis"])
            audit.record(study, "analysis", f"Deleted analysis {int(button['delete-analysis'])}")
        return _content(study, {})

    @app.callback(
        Output("movement", "children"), Input("first", "value"), Input("second", "value"), prevent_initial_call=True
    )
    @roles.viewer
    def compare(first: str, second: str) -> list[Any]:
        addresses.show(PATH, first=first, second=second)
        return _movement(study, int(first), int(second))
