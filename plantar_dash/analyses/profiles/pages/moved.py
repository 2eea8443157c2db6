"""Which feet moved to another profile between two analyses."""

from typing import Any

from dash import html

from plantar_dash.analyses.profiles.comparisons import Movement, movement
from plantar_dash.analyses.profiles.finding import Profiles, load_profiles
from plantar_dash.analyses.profiles.method.result import ClusteredFoot
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.store import Study
from plantar_dash.ui import basis, results, ui
from plantar_dash.ui.grid import grid


def _headings(result: Profiles) -> list[html.Span | str]:
    return [*map(cards.profile_name, result.shown), "Unusual feet"]


def _cross_table(change: Movement, before: Profiles, after: Profiles) -> html.Div:
    rows = []
    for row_index, heading in enumerate(_headings(before)):
        cells = [heading]
        for column_index, feet in enumerate(change.counts[row_index]):
            tone = "success" if change.pairs.get(row_index) == column_index else "warning"
            cells.append(ui.badge(str(feet), tone) if feet else "·")
        rows.append(cells)
    return ui.table(["First ↓ · Second →", *_headings(after)], rows)


def _profile_of(result: Profiles, foot: ClusteredFoot) -> str:
    for cluster in result.shown:
        if cluster.number == foot.cluster:
            return f"{cluster.number} {cluster.name}"
    return "Unusual foot"


def _moved_list(change: Movement, before: Profiles, after: Profiles) -> html.Div:
    rows: list[list[Cell]] = []
    links = []
    for old, new in change.moved:
        rows.append([str(old.entry.label), _profile_of(before, old), _profile_of(after, new)])
        links.append(results.recording_address(new.entry, after.request.preprocessing))
    table = Table(["Foot", "In the first", "In the second"], rows)
    return html.Div(grid(table, "moved", links, {"Foot": {"width": 320}}), className="mt-3")


def moved_feet(study: Study, first_id: int, second_id: int) -> list[Any]:
    before = load_profiles(study, first_id)
    after = load_profiles(study, second_id)
    try:
        change = movement(before, after)
    except Refused as refusal:
        return [ui.notice(str(refusal))]
    return [
        ui.finding(
            f"{len(change.moved):,} of the {count(change.shared, 'foot')} in both analyses "
            f"moved to another {after.noun}.",
            f"{after.noun.capitalize()}s are paired by the feet they share, whatever their numbers. "
            "Green stayed; amber moved.",
        ),
        basis.analysis(study, first_id),
        basis.analysis(study, second_id),
        _cross_table(change, before, after),
        _moved_list(change, before, after) if change.moved else None,
    ]
