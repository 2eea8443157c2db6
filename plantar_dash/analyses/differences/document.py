"""A comparison's sections and tables, for the page, the report, the workbook and the command."""

from plantar_dash.analyses.differences import figures, wording
from plantar_dash.analyses.differences.results import Differences
from plantar_dash.model.wording import region_key, sentence_case
from plantar_dash.numerics.inference.results import MeanDifference
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.table import Cell, Table

_CAUSE = "A difference between people does not show its cause."
_TABLE_KEY = (
    "The means are over people, and unadjusted. Hedges' g is the difference in standard deviations. "
    "The corrected p allows for the number of tests (Holm), and under 0.05 a difference counts as found."
)


def _p(p: float | None) -> str | None:
    if p is None:
        return None
    return "<\N{NO-BREAK SPACE}0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def _people_higher(row: MeanDifference) -> int | None:
    return sum(change > 0 for change in row.changes) if row.changes else None


def shown_table(result: Differences, level: str) -> Table:
    decimals = wording.decimals_of(result)

    def number(value: float | None, *, signed: bool = False) -> str | None:
        return None if value is None else wording.number(value, decimals, signed=signed)

    rows: list[list[Cell]] = [
        [
            result.region_of(row),
            number(row.mean_reference),
            number(row.mean_level),
            number(row.difference, signed=True),
            None if row.low is None else f"{number(row.low, signed=True)} to {number(row.high, signed=True)}",
            None if row.g is None else wording.number(row.g, 2, signed=True),
            _p(row.p),
            _p(row.p_adjusted),
            f"{_people_higher(row)} of {row.people}" if row.changes else None,
            row.people,
            row.people_lacking or None,
        ]
        for row in result.rows_of(level)
    ]
    measure = result.measure
    means = [wording.with_unit(wording.label_of(result, one), measure.unit) for one in (result.reference, level)]
    difference = wording.with_unit("Difference", measure.difference_unit)
    tests = [difference, "95% interval", "Hedges' g", "p", "Corrected p"]
    columns = ["Region", *means, *tests, f"{sentence_case(wording.direction(result, 1))} in", "People", "Lacking"]
    return Table(columns, rows).without_empty_columns()


def _record(result: Differences, row: MeanDifference) -> dict[str, Cell]:
    return {
        "region": result.region_of(row),
        "compared": row.level,
        "reference": result.reference,
        "difference": row.difference,
        "low": row.low,
        "high": row.high,
        "g": row.g,
        "p": row.p,
        "p_adjusted": row.p_adjusted,
        "people": row.people,
        "people_compared": row.people_level,
        "people_reference": row.people_reference,
        "people_lacking": row.people_lacking,
        "people_higher": _people_higher(row),
        "mean_compared": row.mean_level,
        "mean_reference": row.mean_reference,
        "unit": result.measure.unit,
        "adjusted_for": ", ".join(row.adjusted_for) or None,
        "reason": row.reason or None,
    }


def records(result: Differences) -> list[dict[str, Cell]]:
    """Unrounded, for programs."""
    return [_record(result, row) for row in result.rows]


def each_person_table(result: Differences) -> Table:
    rows: list[list[Cell]] = [
        [result.people[key].id, level, region, value]
        for level in (result.reference, *result.levels)
        for column, region in enumerate(result.regions)
        for key, value in result.means_in(level, column).items()
    ]
    return Table(["participant", "level", "region", "value"], rows)


def sheets(result: Differences) -> dict[str, Table]:
    found = records(result)
    return {
        "Differences": Table(list(found[0]), [list(record.values()) for record in found]),
        "Each person": each_person_table(result),
    }


def main_title(result: Differences, level: str) -> str:
    return f"{sentence_case(result.measure.words)}: {wording.contrast_words(result, level)}"


def main_pictures(result: Differences, level: str) -> list[Picture]:
    """The foot, if the measure has regions, and the forest plot. Without any test there is nothing to draw."""
    if result.leading(level).difference is None:
        return []
    lines = "A line is the 95% interval: the differences that the data fit."
    if any(not row.significant and (row.low or 0) * (row.high or 0) > 0 for row in result.rows_of(level)):
        lines += " Among many comparisons, one that misses 0 may still be chance."
    forest = Picture(figures.forest(result, level), "How large, and how certain", lines)
    if not result.places:
        return [forest]
    is_found = result.leading(level).significant
    caption = "Outlined: more than chance explains." if is_found else "Chance could explain each of these differences."
    tested = {result.region_of(row) for row in result.rows_of(level) if row.difference is not None}
    if set(result.places) - tested:
        caption += " Hatched: no value."
    return [Picture(figures.foot_of_differences(result, level), "Where on the foot", caption), forest]


def table_notes(result: Differences, level: str) -> list[str]:
    untested: dict[str, list[str]] = {}
    for row in result.rows_of(level):
        if row.reason:
            untested.setdefault(row.reason, []).append(result.region_of(row))
    reasons = [f"Not tested ({', '.join(regions)}): {reason}" for reason, regions in untested.items()]
    cause = [] if result.paired else [_CAUSE]
    return [*reasons, *wording.notes(result), _TABLE_KEY, *region_key(result.regions), *cause]


def pictures_section(result: Differences, level: str) -> Section | None:
    pictures = result.pictures
    test = result.picture_test(level)
    if pictures is None or test is None:
        return None
    row = [
        Picture(figures.mean_pictures(result, pictures, test), "Mean peak pressure"),
        Picture(figures.difference_picture(pictures, test), f"Peak pressure, {wording.contrast_words(result, level)}"),
    ]
    note = (
        f"Mean peak pressure: each sensor's own peak, averaged over {test.people:,} people, with feet brought to one "
        "size and left feet mirrored. "
        "Hot spots lie in different places, so a mean is lower than each foot's own peak. "
        "Dark outlines mark the places that survive the permutation test."
    )
    return Section("Place by place", [wording.picture_words(test)], pictures=[row], notes=[note])


def _main_section(result: Differences, level: str) -> Section:
    details = f"{wording.details(result, level)} {wording.evidence(result, level)}".strip()
    lead = [wording.headline(result, level), details, wording.people_words(result, level)]
    pictures = main_pictures(result, level)
    return Section(
        main_title(result, level),
        lead,
        pictures=[pictures] if pictures else [],
        table=shown_table(result, level),
        notes=table_notes(result, level),
    )


def document(result: Differences) -> Document:
    """It has no value of any one person."""
    sections = [
        section
        for level in result.levels
        for section in (_main_section(result, level), pictures_section(result, level))
        if section
    ]
    return Document("Differences", wording.settings_words(result), result.set.synthetic, sections)
