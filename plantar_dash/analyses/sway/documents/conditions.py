"""What is said of the cohort's sway by condition, on a page, in a report and on the command line."""

from dataclasses import astuple, fields
from typing import Any

from plantar_dash.analyses.sway.conditions import Conditions
from plantar_dash.analyses.sway.documents.trials import MEASURES, detail_columns, three_figures
from plantar_dash.analyses.sway.figures.conditions import by_condition
from plantar_dash.analyses.sway.method.conditions import ConditionCell, Contrast
from plantar_dash.analyses.sway.method.measures import Measures
from plantar_dash.model.wording import count, listing, p_value, sentence_case
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.filtering.words import where_words
from plantar_dash.present import html
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.flow import FLOW_TITLE, flow_section, flow_table
from plantar_dash.present.table import Cell, Table
from plantar_dash.present.workbook import workbook
from plantar_dash.study.store import Study

_FIELDS = [field.name for field in fields(Measures)]
_NOUNS = ("area", "velocity", "mean frequency")
_AREA = 0
_LEVEL = 0.05


def _name(cell: ConditionCell) -> str:
    return ", ".join(cell.condition) or "All trials"


def _cells(found: Conditions, least_people: int) -> list[ConditionCell]:
    return [cell for cell in found.cells if len(cell.people) >= least_people]


def _contrasts(found: Conditions, least_people: int) -> list[Contrast]:
    return [contrast for contrast in found.contrasts if contrast.people >= least_people]


def _is_clear(contrast: Contrast) -> bool:
    return contrast.p is not None and contrast.p < _LEVEL


def _comparison(found: Conditions, contrast: Contrast, *more: Contrast) -> str:
    """Any `more` are of the same factor, and so have the same baseline."""
    factor = found.factors[contrast.factor]
    pair = f"{listing(one.value for one in (contrast, *more))} against {contrast.baseline}"
    return pair if contrast.value.casefold().startswith(factor.casefold()) else f"{factor}: {pair}"


def area_shows_no_change(found: Conditions, least_people: int) -> bool:
    """Only where every comparison of enough people could be tested."""
    areas = [one for one in _contrasts(found, least_people) if one.measure == _AREA]
    return bool(areas) and all(one.p is not None and not _is_clear(one) for one in areas)


def headline(found: Conditions, least_people: int = 1) -> str:
    """The largest clear change in area, or else the plain medians."""
    clear = [one for one in _contrasts(found, least_people) if one.measure == _AREA and _is_clear(one)]
    if clear:
        largest = max(clear, key=lambda one: abs(one.mean_difference))
        others = [name for number, name in enumerate(found.factors) if number != largest.factor]
        averaged = f", averaged over {listing(others)}" if others else ""
        return (
            f"The median sway area is {three_figures(largest.median)} cm² with “{largest.value}”, against "
            f"{three_figures(largest.baseline_median)} cm² with “{largest.baseline}”{averaged}. "
            f"It is larger in {largest.higher} of {count(largest.people, 'person')}."
        )
    cells = sorted(_cells(found, least_people), key=lambda cell: cell.medians[_AREA])
    if not cells:
        return "No condition has enough people for a summary of their sway."
    # Where other conditions have enough people, one person's sway does not set the range.
    well_attended = [cell for cell in cells if len(cell.people) >= LEAST_PEOPLE]
    among = ""
    if 2 <= len(well_attended) < len(cells):
        cells = well_attended
        among = " in the conditions with five people or more"
    ends = [
        f"{three_figures(cell.medians[_AREA])} cm² ({_name(cell)}; {count(len(cell.people), 'person')})"
        for cell in (cells[0], cells[-1])
    ]
    if len(cells) == 1:
        return f"The median sway area is {ends[0]}."
    return f"The median sway area runs from {ends[0]} to {ends[1]}{among}."


def _verdict(contrasts: list[Contrast]) -> str:
    """Of one comparison's measures."""
    by_verdict: dict[str, list[str]] = {}
    for one in contrasts:
        if _is_clear(one):
            verdict = "higher" if one.mean_difference > 0 else "lower"
        else:
            verdict = "no clear difference in" if one.p is not None else "too little to judge"
        by_verdict.setdefault(verdict, []).append(_NOUNS[one.measure])
    return "; ".join(f"{verdict} {listing(nouns)}" for verdict, nouns in by_verdict.items())


def verdicts(found: Conditions, least_people: int = 1) -> list[str]:
    """Values of one factor that come out alike share a sentence."""
    by_value: dict[tuple[int, str], list[Contrast]] = {}
    for contrast in _contrasts(found, least_people):
        by_value.setdefault((contrast.factor, contrast.value), []).append(contrast)
    alike: dict[tuple[int, str], list[Contrast]] = {}
    for (factor, _), own in by_value.items():
        alike.setdefault((factor, _verdict(own)), []).append(own[0])
    return [
        f"{sentence_case(_comparison(found, *own))} {'gives' if len(own) == 1 else 'each give'} {verdict}."
        for (_, verdict), own in alike.items()
    ]


def basis_words(found: Conditions) -> str:
    measured = found.measured
    trials = count(len(measured.trials), "synthetic trial" if measured.set.synthetic else "trial")
    words = [f"From {trials} of {count(len(measured.people), 'person')}."]
    words.append("Each person counts once in a condition, with the mean of their trials.")
    if found.unstated:
        words.append(f"Left out for want of a stated condition: {count(found.unstated, 'trial')}.")
    if not found.factors:
        words.append("To compare conditions, add a sheet of trials with a column such as eyes or surface.")
    return " ".join(words)


def summary_table(found: Conditions, least_people: int = 1) -> Table:
    rows: list[list[Cell]] = []
    for cell in _cells(found, least_people):
        row: list[Cell] = [_name(cell), len(cell.people), cell.trials]
        for quartiles in cell.quartiles.T:
            lower, median, upper = map(three_figures, quartiles)
            row.append(f"{median} ({lower}–{upper})" if len(cell.people) > 1 else median)
        rows.append(row)
    return Table([", ".join(found.factors) or "Condition", "People", "Trials", *MEASURES], rows)


def _contrasts_table(found: Conditions, least_people: int) -> Table:
    rows: list[list[Cell]] = []
    for one in _contrasts(found, least_people):
        difference = three_figures(one.mean_difference)
        if one.interval:
            difference += f" ({three_figures(one.interval[0])} to {three_figures(one.interval[1])})"
        effect = "–" if one.hedges_g is None else f"{one.hedges_g:.2f}"
        p = "–" if one.p is None else p_value(one.p)
        higher = f"{one.higher} of {one.people}"
        rows.append([_comparison(found, one), MEASURES[one.measure], higher, difference, effect, p])
    columns = ["Comparison", "Measure", "People higher", "Mean difference (95% interval)", "Hedges' g", "Corrected p"]
    return Table(columns, rows)


def sections(found: Conditions, least_people: int = 1) -> list[Section]:
    """Single people are drawn only where the figures of single people may be shown."""
    cells = _cells(found, least_people)
    if not cells:
        return []
    with_people = least_people == 1
    names = [_name(cell) for cell in cells]
    pictures = [
        Picture(by_condition(cells, names, measure, title, with_people=with_people))
        for measure, title in enumerate(MEASURES)
    ]
    notes = ["Figures are medians over people, with the range of the middle half."]
    if with_people:
        notes.append("Each grey dot is a person.")
    notes.append(basis_words(found))
    if withheld := len(found.cells) - len(cells):
        notes.append(f"Not shown, for too few people: {count(withheld, 'condition')}.")
    shown = [Section("Sway by condition", pictures=[pictures], table=summary_table(found, least_people), notes=notes)]
    contrasts = _contrasts_table(found, least_people)
    if contrasts.rows:
        method = (
            "Each person is set against themselves, under conditions that are otherwise the same. "
            "The tests are paired t-tests and need five people. Holm's correction applies to p, not the intervals."
        )
        shown.append(Section("What changes within a person", table=contrasts, text_columns=2, notes=[method]))
    return shown


def report_sections(found: Conditions) -> list[Section]:
    finding = " ".join([headline(found, LEAST_PEOPLE), *verdicts(found, LEAST_PEOPLE)])
    return [Section("", [finding]), *sections(found, LEAST_PEOPLE)]


def as_data(found: Conditions) -> dict[str, Any]:
    """Scripts depend on these names."""

    def described(cell: ConditionCell) -> dict[str, Any]:
        measures = {
            name: dict(zip(("q1", "median", "q3"), quartiles, strict=True))
            for name, quartiles in zip(_FIELDS, cell.quartiles.T.tolist(), strict=True)
        }
        condition = dict(zip(found.factors, cell.condition, strict=True))
        return {"condition": condition, "people": len(cell.people), "trials": cell.trials} | measures

    return {
        "conditions": [described(cell) for cell in found.cells],
        "contrasts": _contrasts_in_numbers(found).to_records(),
        "trials_without_condition": found.unstated,
    }


def _contrasts_in_numbers(found: Conditions) -> Table:
    columns = ["Factor", "Baseline", "Value", "Measure", "People", "Higher", "Baseline median", "Median"]
    columns += ["Mean difference", "Low", "High", "Hedges g", "p"]
    rows: list[list[Cell]] = []
    for one in found.contrasts:
        row: list[Cell] = [found.factors[one.factor], one.baseline, one.value, _FIELDS[one.measure]]
        row += [one.people, one.higher, one.baseline_median, one.median]
        row += [one.mean_difference, *(one.interval or (None, None)), one.hedges_g, one.p]
        rows.append(row)
    return Table(columns, rows)


def sheets(found: Conditions) -> dict[str, Table]:
    measured = found.measured
    quartiles = [f"{name}, {part}" for name in MEASURES for part in ("lower quartile", "median", "upper quartile")]
    summary: list[list[Cell]] = [
        [*cell.condition, len(cell.people), cell.trials, *cell.quartiles.T.ravel().tolist()] for cell in found.cells
    ]
    people: list[list[Cell]] = [
        [measured.people[key].id, *cell.condition, *means.tolist()]
        for cell in found.cells
        for key, means in cell.people.items()
    ]
    details = detail_columns(measured)
    trials: list[list[Cell]] = []
    for number, trial in enumerate(measured.trials):
        own_details = [values[number] for values in details.values()]
        trials.append([trial.entry.label.participant, trial.entry.file, *astuple(trial.measures), *own_details])
    return {
        "Conditions": Table([*found.factors, "People", "Trials", *quartiles], summary),
        "Contrasts": _contrasts_in_numbers(found),
        "People by condition": Table(["Participant", *found.factors, *MEASURES], people),
        "Trials": Table(["Participant", "File", *MEASURES, *details], trials),
        "Left out": Table(["File", "Reason"], [[one.entry.file, one.reason] for one in measured.left_out]),
    }


def export(study: Study, found: Conditions, selection: Selection, *, as_workbook: bool) -> bytes:
    flow = found.measured.flow
    if as_workbook:
        return workbook(sheets(found) | {FLOW_TITLE: flow_table(study, flow)})
    kind = found.measured.set
    subtitle = sentence_case(str(kind))
    if selection.groups:
        subtitle += f" · only {listing(selection.groups)}"
    if selection.where:
        subtitle += f" · {where_words(study, selection.where)}"
    content = [*report_sections(found), flow_section(study, flow), Section("", notes=[WITHHELD])]
    document = Document(title="Postural sway", subtitle=subtitle, synthetic=kind.synthetic, sections=content)
    return html.render(document).encode()
