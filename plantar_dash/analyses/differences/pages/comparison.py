"""Differences: the finding, the foot and the forest plot, then the people behind them and the table."""

from typing import Any

from dash import html

from plantar_dash.analyses.differences import document, figures, wording
from plantar_dash.analyses.differences.analysis import OpenedDifferences
from plantar_dash.analyses.differences.pages.frame import FRAME
from plantar_dash.analyses.differences.results import DifferenceRequest, Differences
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, results, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/differences"


def _level_in(opened: OpenedDifferences) -> str:
    """The address has its place, since a level's name may be anything that a sheet says."""
    result = opened.result
    place = controls.whole_number(opened.view, "level")
    return result.levels[place] if place is not None and place < len(result.levels) else result.leading().level


def _level_choice(opened: OpenedDifferences) -> html.Label | None:
    result = opened.result
    if len(result.levels) < 2:
        return None
    choices = {str(place): wording.label_of(result, level) for place, level in enumerate(result.levels)}
    return ui.view_choice("level", "Show", choices, str(result.levels.index(_level_in(opened))))


def _panels(result: Differences, level: str) -> list[html.Section]:
    """Each graph's description is also the title and the name of its saved file."""
    title = document.main_title(result, level)
    pictures = document.main_pictures(result, level)
    kinds = ["Foot map", "Forest plot"][-len(pictures) :]  # They come first, since a long name is cut short.
    return [
        ui.card(picture.title, ui.graph(picture.figure, f"{kind}. {title}"), ui.caption(picture.caption))
        for picture, kind in zip(pictures, kinds, strict=False)
    ]


def _each_person(opened: OpenedDifferences, level: str) -> html.Section | None:
    result = opened.result
    rows = {str(row.column): row for row in result.rows_of(level) if row.mean_level is not None}
    if not rows:
        return None
    preferred = (opened.view.get("region"), str(result.leading(level).column), *rows)
    row = next(rows[place] for place in preferred if place in rows)
    regions = {place: result.region_of(one) for place, one in rows.items()}
    title = f"{sentence_case(result.measure.words)} of each person, {result.region_of(row)}"
    mark = "A line" if result.paired else "A dot"
    return ui.card(
        "Each person",
        ui.graph(figures.each_person(result, row), title),
        ui.caption(f"{mark} is one person, and a bar is the mean. Nothing here is adjusted."),
        beside=ui.view_choice("region", "Region", regions, str(row.column)) if len(regions) > 1 else None,
    )


def _table(result: Differences, level: str) -> html.Section:
    table = document.shown_table(result, level)
    rows = [
        [html.B(cell) if row.significant and cell is not None else cell for cell in cells]
        for row, cells in zip(result.rows_of(level), table.rows, strict=True)
    ]
    notes = ui.caption(" ".join(document.table_notes(result, level)))
    headings = [html.Span(heading, className="text-wrap") for heading in table.columns]
    return ui.card("The numbers", ui.table(headings, rows), notes)


def _place_by_place(result: Differences, level: str) -> html.Section | None:
    """In columns, which stand above each other on a narrow screen."""
    section = document.pictures_section(result, level)
    if section is None:
        return None
    graphs = [ui.graph(picture.figure, picture.title) for picture in section.pictures[0]]
    lead = html.P(section.lead, className="lead-words")
    return ui.card(section.title, lead, html.Div(graphs, className="columns wide-left"), ui.caption(*section.notes))


def _content(opened: OpenedDifferences) -> list[Any]:
    result = opened.result
    level = _level_in(opened)
    panels = _panels(result, level)
    each_person = _each_person(opened, level)
    if result.places:
        first = html.Div(panels, className="columns narrow-left align-items-stretch")
        rest = [_place_by_place(result, level), _table(result, level), each_person]
    else:
        first = html.Div([each_person, *panels], className="columns")
        rest = [_table(result, level)]
    whom = " ".join(filter(None, [wording.people_words(result, level), wording.other_levels(result, level)]))
    details = sections.explained(wording.details(result, level), wording.evidence(result, level))
    return [
        ui.finding(wording.headline(result, level), details, whom),
        first,
        *rest,
        results.left_out_notice(result.left_out),
    ]


def offer(selection: Selection) -> html.Div:
    """For a page about the groups' profiles, which say nothing of how hard each group presses."""
    request = DifferenceRequest(Selection(selection.set, where=selection.where), by="group")
    words = "Groups can share profiles and still differ in load."
    return ui.notice(words, action=FRAME.button("See where they differ", request, PATH))


def layout(study: Study, query: Query) -> list[Any]:
    return FRAME.page(study, query, PATH, _content, tools=_level_choice)
