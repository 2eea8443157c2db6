"""What is said of a cohort's thermograms, on a page, in a report and on the command line."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.thermal.documents import classification as classified
from plantar_dash.analyses.thermal.figures.curves import lengthwise, region_densities
from plantar_dash.analyses.thermal.finding import MeasuredSole, SoleComparison, Thermal
from plantar_dash.analyses.thermal.method.asymmetry import LIMIT_C
from plantar_dash.analyses.thermal.method.regions import REGIONS
from plantar_dash.model.errors import Unavailable
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.model.thermal import ANGIOSOMES
from plantar_dash.model.wording import count, group_words, listing, p_value, sentence_case
from plantar_dash.present import theme
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.table import Cell, Table, mean_and_sd

_STATISTICS = [f"{what}, {side} (°C)" for what in ("Median", "IQR") for side in SIDES]


def cohort_words(result: Thermal) -> str:
    feet = f"{count(len(result.feet), 'foot')} of {count(len(result.people), 'person')}"
    return f"{sentence_case(str(result.set))}s · {feet}"


def settings_words(result: Thermal) -> str:
    return f"{cohort_words(result)} · seed {result.request.seed}"


def _whom(result: Thermal, group: str) -> str:
    return "people without a group" if group == NO_GROUP and len(result.groups) > 1 else group_words(group)


def _median_c(feet: list[MeasuredSole]) -> float:
    """The mean over people, whether they have one foot or two."""
    _, people = np.unique([foot.entry.label.key for foot in feet], return_inverse=True)
    totals_c = np.bincount(people, weights=[foot.features.median_c[0] for foot in feet])
    return float(np.mean(totals_c / np.bincount(people)))


def _known(value: float) -> float | None:
    """An amputated region has no statistics."""
    return float(value) if np.isfinite(value) else None


def _people_in(feet: list[MeasuredSole]) -> int:
    return len({foot.entry.label.key for foot in feet})


def headline(result: Thermal, least_people: int = 1) -> str:
    groups = [group for group in result.groups if _people_in(result.feet_in(group)) >= least_people]
    if not groups:
        return "No group has enough people for its temperatures to be given."
    parts = [f"{_median_c(result.feet_in(group)):.1f} °C in {_whom(result, group)}" for group in groups]
    return f"The sole's temperature averages {listing(parts)}."


def asymmetry_words(result: Thermal, least_people: int = 1) -> str:
    parts = []
    for group in result.groups:
        pairs = [pair for pair in result.pairs if result.group_of(pair.key) == group]
        if len(pairs) >= least_people:
            share = f"{sum(bool(pair.flagged) for pair in pairs)} of {len(pairs)}"
            parts.append(f"{share} ({_whom(result, group)})" if len(result.groups) > 1 else share)
    if not parts:
        return ""
    differs = f"A site differs by more than {LIMIT_C} °C between the feet in {listing(parts)}."
    gaps = {
        "Only part of the sole could be compared": sum(bool(pair.not_compared) for pair in result.pairs),
        "The feet could not be compared": len(result.people) - len(result.pairs),
    }
    for gap, people in gaps.items():
        if people:
            whom = count(people, "person") if people >= least_people else "some people"
            differs += f" {gap} in {whom}."
    days = {(foot.entry.label.key, foot.entry.label.date) for foot in result.feet if foot.entry.label.date}
    confirmed = sum(bool(pair.confirmed) for pair in result.pairs)
    if not confirmed and len(days) == len({key for key, _ in days}):
        return f"{differs} Confirming that takes two consecutive days, and nobody has images of two dates."
    return f"{differs} Confirmed on consecutive days: {count(confirmed, 'person') if confirmed else 'nobody'}."


def _described(result: Thermal, group: str, side: Side, least_people: int) -> list[MeasuredSole]:
    """One foot per person, or none where they are too few."""
    feet = result.feet_in(group, side)
    return feet if len(feet) >= least_people else []


def _statistics(result: Thermal, group: str, region: int, least_people: int, decimals: int) -> list[Cell]:
    medians = []
    iqrs = []
    for side in SIDES:
        feet = [foot.features for foot in result.feet_in(group, side)]
        feet = [foot for foot in feet if np.isfinite(foot.median_c[region])]
        if len(feet) < least_people:
            feet = []
        medians.append(mean_and_sd([foot.median_c[region] for foot in feet], decimals))
        iqrs.append(mean_and_sd([foot.iqr_c[region] for foot in feet], decimals))
    return [*medians, *iqrs]


def whole_foot_table(result: Thermal, least_people: int = 1, decimals: int = 2) -> Table:
    rows = []
    for group in result.groups:
        row: list[Cell] = [sentence_case(group), _people_in(result.feet_in(group))]
        row += _statistics(result, group, region=0, least_people=least_people, decimals=decimals)
        for side in SIDES:
            feet = _described(result, group, side, least_people)
            row.append(mean_and_sd([foot.features.tci for foot in feet], decimals))
        rows.append(row)
    return Table(["Group", "People", *_STATISTICS, *(f"TCI, {side} (°C)" for side in SIDES)], rows)


def regions_table(result: Thermal, least_people: int = 1, decimals: int = 2) -> Table:
    rows: list[list[Cell]] = [
        [sentence_case(group), name.capitalize(), *_statistics(result, group, region, least_people, decimals)]
        for group in result.groups
        for region, name in enumerate(REGIONS[1:], 1)
    ]
    return Table(["Group", "Region", *_STATISTICS], rows)


def _fit_cells(feet: list[MeasuredSole], region: int, least_people: int) -> list[Cell]:
    p_values = [foot.features.normal_p[region] for foot in feet]
    known = [p for p in p_values if np.isfinite(p)]
    if not known:
        return ["too small", "–"]
    if len(known) < least_people:
        return ["–", "–"]
    return [f"{sum(p < 0.05 for p in known)} of {len(known)}", p_value(float(np.median(known)))]


def fit_table(result: Thermal, least_people: int = 1) -> Table:
    rows = []
    for group in result.groups:
        for region, name in enumerate(REGIONS):
            row: list[Cell] = [sentence_case(group), name.capitalize()]
            for side in SIDES:
                row += _fit_cells(result.feet_in(group, side), region, least_people)
            rows.append(row)
    columns = [f"{what}, {side}" for side in SIDES for what in ("Not normal", "Median")]
    return Table(["Group", "Region", *columns], rows)


def cohort_sections(result: Thermal, least_people: int = 1) -> list[Section]:
    """A group's side is described only where it has `least_people`."""
    colours = theme.group_colours(result.groups, NO_GROUP)
    curves = [one for one in result.curves if _described(result, one.group, one.side, least_people)]
    titles = [f"{sentence_case(one.group)}, {one.side}" for one in curves]
    profiles = [(t, colours[one.group], one.side, one.mean.profile_c) for t, one in zip(titles, curves, strict=True)]
    densities = region_densities([one.mean.densities for one in curves]) if curves else []
    by_group: dict[str, list[Picture]] = {}
    for one, figure, title in zip(curves, densities, titles, strict=True):
        by_group.setdefault(one.group, []).append(Picture(figure, title))
    return [
        Section(
            "The whole foot",
            pictures=[[Picture(lengthwise(profiles))]] if curves else [],
            table=whole_foot_table(result, least_people, decimals=1),
            notes=[
                "Mean ± SD over people, each counted once per side by their latest thermogram. "
                "IQR is the interquartile range, and TCI the Thermal Change Index."
            ],
        ),
        Section(
            "Region by region",
            pictures=[by_group[group] for group in result.groups if group in by_group],
            table=regions_table(result, least_people, decimals=1),
            text_columns=2,
            notes=["The mean of people's kernel densities, smoothed by 0.5 °C."],
        ),
        Section(
            "Are the temperatures normally distributed?",
            table=fit_table(result, least_people),
            text_columns=2,
            notes=[
                "Feet whose row means fail a chi-square test of a normal fit at 5%, and the median p. "
                "Neighbouring rows are alike, so p only describes. A region needs 20 rows."
            ],
        ),
    ]


def _finding(pair: SoleComparison) -> str:
    if pair.doubt:
        return "Over the limit, outline in doubt"
    if pair.confirmed:
        return "Confirmed"
    if pair.flagged:
        return "Over the limit"
    return "Partly compared" if pair.not_compared else "Within the limit"


def people_table(result: Thermal) -> tuple[Table, list[str]]:
    """And each row's person."""
    feet = {(foot.entry.label.key, foot.features.side): foot.features for foot in result.latest}
    findings = {foot.entry.label.key: "Outline in doubt" for foot in result.feet if foot.doubt}
    findings |= {pair.key: _finding(pair) for pair in result.pairs}
    rows: list[list[Cell]] = []
    for key, person in result.people.items():
        own = [feet.get((key, side)) for side in SIDES]
        medians = [round(float(foot.median_c[0]), 2) if foot else None for foot in own]
        indices = [round(foot.tci, 2) if foot else None for foot in own]
        rows.append([person.id, person.group, findings.get(key), *medians, *indices])
    columns = ["Participant", "Group", "Left against right", *_STATISTICS[:2], *(f"TCI, {s} (°C)" for s in SIDES)]
    return Table(columns, rows).without_empty_columns(), list(result.people)


def feet_as_data(feet: Sequence[MeasuredSole]) -> list[dict[str, Any]]:
    """Scripts depend on these names."""

    def one(foot: MeasuredSole) -> dict[str, Any]:
        label = foot.entry.label
        found = foot.features
        statistics = zip(REGIONS, found.median_c.tolist(), found.iqr_c.tolist(), strict=True)
        by_region = {name: {"median_c": _known(median), "iqr_c": _known(iqr)} for name, median, iqr in statistics}
        whole_foot = by_region.pop(REGIONS[0])
        return {
            "participant": label.participant,
            "side": found.side,
            "session": label.session,
            "date": label.date,
            "file": foot.entry.file,
            "path": foot.entry.shown_path,
            **whole_foot,
            "tci": found.tci,
            "regions": by_region,
            "angiosomes_c": found.angiosomes_c,
            "angiosomes_supplied": found.angiosomes_supplied,
            "missing_share": found.missing_share,
            "doubt": foot.doubt,
        }

    return [one(foot) for foot in feet]


def _sites_as_data(pair: SoleComparison) -> list[dict[str, Any]]:
    if pair.doubt:
        return [{"site": None, "difference_c": pair.flagged[0].difference_c, "confirmed": bool(pair.confirmed)}]
    return [
        {"site": site.name, "difference_c": site.difference_c, "confirmed": site in pair.confirmed}
        for site in pair.flagged
    ]


def pairs_as_data(result: Thermal) -> list[dict[str, Any]]:
    return [
        {
            "participant": result.people[pair.key].id,
            "session": pair.session,
            "flagged": bool(pair.flagged),
            "sites": _sites_as_data(pair),
            "not_compared": pair.not_compared,
            "doubt": pair.doubt,
        }
        for pair in result.pairs
    ]


def _feet_table(result: Thermal) -> Table:
    plain = ("participant", "side", "session", "date", "file", "median_c", "iqr_c", "tci")
    rows = []
    for foot in feet_as_data(result.feet):
        row = [foot[name] for name in plain]
        for region in foot["regions"].values():
            row += [region["median_c"], region["iqr_c"]]
        row += [foot["angiosomes_c"].get(name) for name in ANGIOSOMES]
        rows.append([*row, foot["doubt"]])
    by_region = [f"{name} {what}" for name in REGIONS[1:] for what in ("median_c", "iqr_c")]
    return Table([*plain, *by_region, *ANGIOSOMES, "doubt"], rows)


def document(result: Thermal) -> Document:
    lead = [f"{headline(result, LEAST_PEOPLE)} {asymmetry_words(result, LEAST_PEOPLE)}"]
    sections = cohort_sections(result, LEAST_PEOPLE)
    model = result.model
    if isinstance(model, Unavailable):
        sections.append(Section("Classification", [model.reason]))
    else:
        lead.append(classified.summary(model))
        sections = [sections[0], classified.best_section(model), *sections[1:], classified.all_section(model)]
    opening = Section("", lead, notes=[WITHHELD])
    return Document("Temperature", settings_words(result), result.set.synthetic, [opening, *sections])


def sheets(result: Thermal) -> dict[str, Table]:
    tables = {"Whole foot": whole_foot_table(result), "Regions": regions_table(result), "Normal fit": fit_table(result)}
    if not isinstance(result.model, Unavailable):
        tables["Classification"] = classified.scores_table(result.model.found)
    tables["People"], _ = people_table(result)
    tables["Feet"] = _feet_table(result)
    tables["Left out"] = Table(["Recording", "Reason"], [[one.entry.title, one.reason] for one in result.left_out])
    return tables
