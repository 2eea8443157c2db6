"""What is said of insoles' temperatures."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from plantar_dash.analyses.thermal.figures.insoles import temperature_curves, warming_by_group
from plantar_dash.analyses.thermal.insoles import InsoleTemperatures, WarmingFoot
from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import Site
from plantar_dash.model.groups import groups_among
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.wording import count, group_words, listing, sentence_case
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.sites import on_side, site_key
from plantar_dash.present.table import Cell, Table

_DEFINITION = "Warming is from the first minute of standing to the last."


def _mean(rows: Iterable[Floats]) -> Floats:
    return np.ma.filled(np.ma.masked_invalid(list(rows)).mean(axis=0), np.nan)


def _cells(values: Floats, spec: str = "+.1f") -> list[Cell]:
    return [None if np.isnan(value) else format(round(value, 1) + 0, spec) for value in values]


def visits(feet: Iterable[WarmingFoot]) -> list[list[WarmingFoot]]:
    """The feet that were recorded together, earliest first and left before right."""
    together = defaultdict(list)
    for foot in sorted(feet, key=lambda foot: (foot.entry.label.time_order, foot.entry.label.side or "")):
        together[foot.entry.label.slot[:-1]].append(foot)
    return list(together.values())


def _left_minus_right(visit: list[WarmingFoot]) -> Floats | None:
    paired = [foot.entry.label.side for foot in visit] == ["left", "right"]
    return visit[0].warming.mean_c - visit[1].warming.mean_c if paired else None


def _by_group(
    result: InsoleTemperatures, values: Iterable[tuple[WarmingFoot, Floats]], least_people: int
) -> dict[str, list[Floats]]:
    """One row per person, so that someone with many sessions counts no more than someone with one.

    A region that fewer than `least_people` of a group have is blank, and a group with no region left is omitted.
    """
    by_person = defaultdict(list)
    by_group = defaultdict(list)
    for foot, row in values:
        by_person[foot.entry.label.key].append(row)
    for key, rows in by_person.items():
        by_group[result.people[key].group or NO_GROUP].append(_mean(rows))
    described = {}
    in_order = [*groups_among(result.people.values(), result.chosen_volunteers).names, NO_GROUP]
    for group, rows in sorted(by_group.items(), key=lambda item: in_order.index(item[0])):
        enough = np.isfinite(rows).sum(axis=0) >= least_people
        if enough.any():
            described[group] = [np.where(enough, row, np.nan) for row in rows]
    return described


def _warming(result: InsoleTemperatures, least_people: int) -> dict[str, list[Floats]]:
    return _by_group(result, ((foot, foot.warming.warming_c) for foot in result.feet), least_people)


def headline(result: InsoleTemperatures, least_people: int = 1) -> str:
    warming = _warming(result, least_people)
    if not warming:
        return "No group has enough people for its warming to be given."
    changes = (f"{float(_mean(_mean(rows))):+.1f} °C in {group_words(group)}" for group, rows in warming.items())
    return f"Over the standing episodes, the sole's temperature changed by {listing(changes)}."


def cohort_section(result: InsoleTemperatures, least_people: int = 1) -> Section:
    warming = _warming(result, least_people)
    pairs = []
    for visit in visits(result.feet):
        gaps_c = _left_minus_right(visit)
        if gaps_c is not None:
            pairs.append((visit[0], gaps_c))
    measures = {
        "warming": warming,
        "while standing": _by_group(result, ((foot, foot.warming.mean_c) for foot in result.feet), least_people),
        "left–right gap": _by_group(result, ((foot, abs(gaps)) for foot, gaps in pairs), least_people),
    }
    rows: list[list[Cell]] = [
        [f"{sentence_case(group_words(group))}, {words}", len(own), *_cells(_mean(own), ".1f")]
        for words, groups in measures.items()
        for group, own in groups.items()
    ]
    spread = {}
    for group, own in warming.items():
        sd_c = np.ma.masked_invalid(own).std(axis=0, ddof=1).filled(0)
        spread[group] = (_mean(own), sd_c)
    return Section(
        "Warming per region",
        pictures=[[Picture(warming_by_group(result.set.clinical_regions, spread))]] if spread else [],
        table=Table(["°C", "People", *result.set.clinical_regions], rows) if rows else None,
        notes=[_DEFINITION, "Means and standard deviations are over people. The gap is without its sign."],
    )


def visit_section(regions: Sequence[str], visit: list[WarmingFoot], sites: Sequence[Site] = ()) -> Section:
    curves = np.hstack([foot.warming.curves_c for foot in visit])
    limits_c = (float(np.nanmin(curves)) - 0.2, float(np.nanmax(curves)) + 0.2)
    sides = {sentence_case(foot.entry.label.side or "unknown"): foot.warming for foot in visit}
    rows: list[list[Cell]] = [[f"{side}, while standing", *_cells(own.mean_c, ".1f")] for side, own in sides.items()]
    lead = []
    gaps = _left_minus_right(visit)
    if gaps is not None and not np.isnan(gaps).all():
        rows.append(["Left minus right", *_cells(gaps)])
        widest = int(np.nanargmax(abs(gaps)))
        lead.append(f"Left and right differ most at {regions[widest]}, by {abs(gaps[widest]):.1f} °C.")
    rows += [[f"{side}, warming", *_cells(own.warming_c)] for side, own in sides.items()]
    rows += [
        [f"{side}, mean warming in an episode", *_cells(_mean(own.episode_warming_c))] for side, own in sides.items()
    ]
    pictures = []
    for foot in visit:
        side = foot.entry.label.side
        figure = temperature_curves(regions, foot.warming, limits_c, on_side(sites, side))
        pictures.append(Picture(figure, f"{sentence_case(side or 'unknown')} foot"))
    return Section(
        "One session's curves",
        lead,
        pictures=[pictures],
        table=Table(["°C", *regions], rows),
        notes=[
            "Standing is shaded.",
            *site_key(sites),
            _DEFINITION,
            "The 2.2 °C rule is for bare feet at rest, and is not applied in a shoe.",
        ],
    )


def settings_words(result: InsoleTemperatures) -> str:
    return f"{count(len(result.feet), 'foot')} of {count(len(result.people), 'person')} · {result.set}"


def feet_table(result: InsoleTemperatures) -> Table:
    rows: list[list[Cell]] = []
    for foot in result.feet:
        label = foot.entry.label
        values_c = [*foot.warming.mean_c, *foot.warming.warming_c]
        cells = [None if np.isnan(value) else float(value) for value in values_c]
        rows.append([label.participant, label.session, label.side, *cells])
    measures = [f"{region} {what} (°C)" for what in ("mean", "warming") for region in result.set.clinical_regions]
    return Table(["Participant", "Session", "Side", *measures], rows)


def document(result: InsoleTemperatures) -> Document:
    sections = [Section("", [headline(result, LEAST_PEOPLE)], notes=[WITHHELD]), cohort_section(result, LEAST_PEOPLE)]
    return Document("Insole temperatures", settings_words(result), result.set.synthetic, sections)


def sheets(result: InsoleTemperatures) -> dict[str, Table]:
    return {"Feet": feet_table(result)}
