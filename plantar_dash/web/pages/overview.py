"""Overview: what the study holds, what needs attention, the latest profiles and the next step."""

from collections.abc import Sequence
from typing import Any

from dash import html

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.finding import KIND
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.analyses.profiles.pages.frames import RESULT_VIEWS
from plantar_dash.model.wording import count, group_words, listing
from plantar_dash.pipeline import running
from plantar_dash.pipeline.overview import Overview, overview
from plantar_dash.study.store import Study
from plantar_dash.ui import navigation, results, ui, uploaders, withdrawn
from plantar_dash.ui.navigation import Query

PATH = "/"
_FIRST_PAGES = {"thermogram": "Temperature", "sway": "Sway"}


def _some(items: Sequence[object]) -> str:
    return listing([*items[:4], f"{len(items) - 4} more"] if len(items) > 5 else items)


def _attention(held: Overview) -> list[Any]:
    items: list[tuple[str, str, str, str]] = []
    if held.waiting:
        words = f"{count(len(held.waiting), 'file')} waiting for {uploaders.whose_answer(held.waiting)}."
        items.append(("warning", words, "Answer", "/upload"))
    if held.refused:
        files = _some([*dict.fromkeys(outcome.file for outcome in held.refused)])
        words = f"{count(len(held.refused), 'file')} could not be imported: {files}."
        items.append(("danger", words, "See why", "/upload"))
    for owners in held.same_samples[:5]:
        words = f"{listing(owners)} have the same samples, which so count twice. Exclude the wrong one."
        items.append(("warning", words, "Sessions", "/participants/sessions"))
    for tone, entries, words, path in (
        ("danger", held.unusable, "{} cannot be analysed", "/preprocessing"),
        ("warning", held.flagged, "{} flagged for quality, and kept", "/preprocessing"),
        ("warning", held.without_side, "{} with no side", "/preprocessing/correct"),
        ("warning", held.detected_side, "{} with a detected side to confirm", "/preprocessing/correct"),
    ):
        if entries:
            files = _some(list(dict.fromkeys(entry.file for entry in entries)))
            said = f"{words.format(count(len(entries), 'recording'))}: {files}."
            items.append((tone, said, "Look", ui.address(path, recording=entries[0].id)))
    if held.without_details:
        words = f"No participant sheet lists {_some(held.without_details)}, so age and weight are missing."
        items.append(("info", words, "Add a sheet", "/upload"))
    if held.single_feet:
        names = [f"{entry.label.participant} (session {entry.label.session})" for entry in held.single_feet]
        items.append(("info", f"Only one foot is recorded for {_some(names)}.", "Sessions", "/participants/sessions"))
    notices = [
        ui.notice(words, tone, href and ui.go(action, href, primary=False)) for tone, words, action, href in items
    ]
    return notices or [ui.notice("Nothing needs attention.", "success")]


def _holdings(held: Overview) -> html.Section:
    rows = [[str(kind), f"{feet:,}"] for kind, feet in held.sets]
    apart = "Each kind is clustered on its own. " if len(rows) > 1 else ""
    unrecorded = f"On a sheet but not yet recorded: {count(held.without_recordings, 'person')}."
    return ui.card(
        "Recordings",
        ui.table(["Kind", "Recordings"], rows),
        ui.caption(
            apart,
            unrecorded if held.without_recordings else "",
            f" Withdrawn: {count(held.withdrawn, 'person')}." * bool(held.withdrawn),
        ),
    )


def layout(study: Study, _query: Query) -> list[Any]:
    held = overview(study)
    if not held.recordings:
        words = (
            "Drop a folder of insole recordings and, if you have one, a participant sheet. Everything stays on this "
            "computer."
        )
        if not navigation.may_open("/upload"):
            words = "This page fills by itself once there are some."
        start = ui.empty("inbox", "This study has no recordings yet", words, ui.go("Upload recordings", "/upload"))
        return ui.page(
            "Overview",
            start,
            ui.card("Needs attention", *_attention(held)) if held.waiting or held.refused else None,
        )

    step = ui.go("Find profiles", "/clustering")
    latest: Any = ui.card("No profiles yet", ui.caption("With the default settings, finding them takes one click."))
    latest = withdrawn.notices(study, KIND) or latest
    if opened := RESULT_VIEWS.opened_at(study, {}):
        result = opened.result
        stale = running.why_out_of_date(study, PROFILES, opened.stored)
        step = ui.go("Update the profiles", "/clustering") if stale else ui.go("Explore the profiles", "/profiles")
        latest = ui.card(
            f"Latest {result.noun}s",
            results.out_of_date(PROFILES, opened),
            html.P([html.B(f"{sentences.headline(result)}. "), sentences.verdict(result)]),
            cards.small_profiles(result),
            beside=ui.load_legend(result.layout.quantity),
        )
    if not held.feet:
        name = _FIRST_PAGES.get(held.first_kind, "Gait")
        step, latest = ui.go(f"Open {name}", f"/{name.lower()}"), None
    if held.waiting and navigation.may_open("/upload"):
        step = ui.go("Answer the open questions", "/upload")
    synthetic = sum(feet for kind, feet in held.sets if kind.synthetic)
    mixed = f"{synthetic:,} of them are synthetic." if 0 < synthetic < held.recordings else None
    holding = count(held.recordings, "foot" if held.feet == held.recordings else "recording")
    recorded = f"{held.hours:,.0f} h" if held.hours >= 2 else f"{60 * held.hours:.0f} min"
    return ui.page(
        "Overview",
        ui.finding(
            f"The study holds {holding} of {count(held.people, 'person')}.",
            mixed,
        ),
        ui.stats(
            *(
                (f"{people:,}", group_words(group).removesuffix("s" * (people == 1)))
                for group, people in list(held.people_by_group.items())[:4]
            ),
            (f"{held.sessions:,}", "session" if held.sessions == 1 else "sessions"),
            *[(recorded, "of pressure recorded")] * bool(held.feet),
        ),
        latest,
        html.Div([ui.card("Needs attention", *_attention(held)), _holdings(held)], className="columns"),
        synthetic=synthetic == held.recordings,
        beside=html.Div([html.Span("Next step", className="caption me-2"), step]),
    )
