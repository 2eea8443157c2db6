"""One person's steps on their footprints, placed with a stored model."""

from collections import defaultdict
from typing import Any

from dash import dcc, html

from plantar_dash.analyses.gait import finding as gait
from plantar_dash.analyses.gait import people as about
from plantar_dash.analyses.gait.figures import steps_on_footprint
from plantar_dash.analyses.gait.method.steps import GaitWalk, walk
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, natural_order, sentence_case
from plantar_dash.numerics.bouts import with_bouts
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, roles, tabs, ui, withdrawn
from plantar_dash.ui.navigation import Query

PATH = "/gait/steps"
_MOST_SHOWN = 12
_ALL = "all"


def _walks(member: Member) -> list[Entry]:
    """Latest first."""
    parts = recordings.parts([*member.entries, *member.of_kind("steps")])
    own = [entry for entry in parts if entry.set.activity == "walking"]
    return sorted(own, key=lambda entry: entry.label.time_order[:2], reverse=True)


def _choices(entries: list[Entry]) -> dict[str, tuple[str, list[Entry]]]:
    """By their value in the address: all walks, each visit, and each walk of a visit that has several."""
    several_sets = len({entry.set for entry in entries}) > 1
    visits = defaultdict(list)
    for entry in entries:
        visits[about.visit_of(entry)].append(entry)
    choices = {_ALL: ("All walks", entries)}
    for own in visits.values():
        words = sentence_case(own[0].label.occasion.removeprefix("undated, "))
        if several_sets:
            words += f", {own[0].set.device}"
        choices[f"visit-{own[0].id}"] = (words, own)
        trials = sorted({entry.label.trial for entry in own}, key=natural_order)
        if len(trials) > 1:
            for trial in trials:
                feet = [entry for entry in own if entry.label.trial == trial]
                choices[f"trial-{feet[0].id}"] = (f"{words}, trial {trial or 'without a name'}", feet)
    return choices


def _chosen_walks(member: Member, query: Query) -> tuple[list[Entry], html.Label | None]:
    """An address may name a visit or a trial by any of its recordings."""
    choices = _choices(_walks(member))
    chosen = _ALL
    for value, (_, entries) in choices.items():
        scope = value.partition("-")[0]
        if query.get("walk") in {f"{scope}-{entry.id}" for entry in entries}:
            chosen = value
    if len(choices) == 2:  # The only visit is all walks.
        return choices[_ALL][1], None
    titles = {value: words for value, (words, _) in choices.items()}
    return choices[chosen][1], ui.view_choice("walk", "Walk", titles, chosen)


def _walk(study: Study, entry: Entry) -> GaitWalk | Unavailable:
    if reason := reason_left_out(entry):
        return Unavailable(reason)
    try:
        signal = recordings.signal(study, entry.id)
        layout = recordings.layout(study, entry.layout_key)
        return walk(with_bouts(signal, entry), layout, entry.label.side, entry.marks)
    except Refused as refusal:
        return Unavailable(str(refusal))


def _tile(entry: Entry, found: GaitWalk | Unavailable) -> html.Div:
    label = entry.label
    title = str(label).removeprefix(f"{label.participant}, ").capitalize()
    action = "Check the side" if label.side_detected else "Correct"
    correct = dcc.Link(action, href=companion.correction_address(entry)) if roles.has("staff") else None
    if isinstance(found, Unavailable):
        return html.Div(
            [html.Div(found.reason, className="absent tall"), html.B(title), ui.caption(correct)], className="tile"
        )
    steps = found.steps
    facts = f"{count(len(steps.features), 'step')} of {steps.contact_s.mean():.2f} s"
    if steps.arch_index is not None:
        facts = f"{steps.contact_s[0]:.2f} s · toe-out {steps.progression_deg:.0f}° · arch index {steps.arch_index:.2f}"
    picture = ui.graph(steps_on_footprint(found, label.side, entry.unit, height=340), f"COP lines: {title}")
    return html.Div(
        [picture, html.B(title), ui.caption(facts), ui.caption(entry.set.device, " · " if correct else None, correct)],
        className="tile",
    )


def _placed(study: Study, query: Query, walkers: list[gait.Walker]) -> html.Section:
    stored, chooser = companion.chosen_model(study, query, gait.KIND, {walker.entry.set for walker in walkers})
    result = gait.load_gait(study, stored.id) if stored else None
    reasons = [gait.why_not_placeable(walker.entry, result) if result else None for walker in walkers]
    fitting = [walker for walker, reason in zip(walkers, reasons, strict=True) if not reason]
    placed = None
    notes = []
    if result and fitting:
        walkers = fitting
        placed = gait.place_steps(fitting, result)
        notes.append(" · ".join(f"Model {n}: {name.lower()}" for n, name in enumerate(result.names, 1)))
        notes.append(about.source_words(placed))
    notes += [f"Not placed: {reason}" for reason in dict.fromkeys(filter(None, reasons))]
    table = about.feet_table(walkers, placed)[0]
    shown = ui.table(table.columns[1:], [row[1:] for row in table.rows])
    no_model = None if result else companion.no_model_in_use("/gait/identification")
    return ui.card("Steps by visit", shown, no_model, *map(ui.caption, notes), beside=chooser)


def _footprints(study: Study, entries: list[Entry]) -> html.Section | None:
    """A table of features has no footprint to draw."""
    drawable = [entry for entry in entries if entry.kind == "pressure"]
    if not drawable:
        return None
    tiles = [_tile(entry, _walk(study, entry)) for entry in drawable[:_MOST_SHOWN]]
    note = "Points 1 to 5 lie at 0, 25, 50, 75 and 100% of contact. Darker sensors peak higher."
    if len(drawable) > _MOST_SHOWN:
        note += f" The latest {_MOST_SHOWN} of {len(drawable)} recordings are drawn; choose a walk to see the others."
    title = "The centre-of-pressure line on the footprint"
    return ui.card(title, html.Div(tiles, className="tiles wide"), ui.caption(note))


def layout(study: Study, query: Query) -> list[Any]:
    members = [member for member in roster(study) if _walks(member)]
    if not members:
        words = "Upload walks on a pressure plate or on insoles, and their steps are drawn here."
        return tabs.page(PATH, ui.empty("person-walking", "No walks yet", words, ui.go("Upload recordings", "/upload")))
    member, chooser = companion.chosen_person(members, query)
    entries, walk_chooser = _chosen_walks(member, query)
    walkers = gait.steps_of_person(study, member.person, entries)
    steps = sum(len(walker.steps.features) for walker in walkers)
    finding = f"{member.person.id} has {count(steps, 'whole step')} in {count(len(entries), 'recording')}."
    return tabs.page(
        PATH,
        withdrawn.notices(study, gait.KIND),
        ui.takeaway([walk_chooser]) if walk_chooser else None,
        ui.finding(finding),
        _footprints(study, entries),
        _placed(study, query, walkers) if walkers else None,
        synthetic=any(entry.set.synthetic for entry in entries),
        middle=chooser,
        analysis=query.get("analysis"),
    )
