"""How one person walks: the roll-over, force over the contact, timing, left against right, and the steps used."""

from collections.abc import Callable

from plantar_dash.analyses.measures.comparing import between_feet, regional_peaks
from plantar_dash.analyses.measures.method.curves import ForceCurves
from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.measures.rolling import RollOver, roll_over
from plantar_dash.analyses.person import figures, hot_spots
from plantar_dash.analyses.person.roll_over import roll_over_figure
from plantar_dash.analyses.person.views import VisitView, side_word
from plantar_dash.model.clinic import plain_place
from plantar_dash.model.errors import Unavailable
from plantar_dash.model.recording import Side
from plantar_dash.numerics.estimates import Estimate
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.present.sites import site_key
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.store import Study

WHOLE_FOOT = "Whole foot"


def roll_over_section(study: Study, view: VisitView) -> Section:
    steps: dict[Side | None, RollOver] = {}
    notes = []
    for measures in view.measured:
        step = roll_over(study, measures.foot)
        if isinstance(step, Unavailable):
            notes.append(f"{side_word(measures.foot.side).capitalize()} foot: {step.reason}")
        else:
            steps[measures.foot.side] = step
    if not steps:
        return Section("Roll-over", notes)
    figure = roll_over_figure(steps, view.scale, view.sites)
    key = "Each foot's most typical step, slowed down. The line is the path of the centre of pressure."
    if not all(measures.sole.covers_sole for measures in view.measured):
        key += " These sensors do not cover the sole, so that path is only approximate."
    return Section("Roll-over", pictures=[[Picture(figure)]], notes=[key, *site_key(view.sites), *notes])


def _force_curves(view: VisitView) -> dict[Side | None, ForceCurves]:
    """Newtons and percents cannot share an axis, so a foot that has newtons is drawn alone."""
    curves = {measures.foot.side: measures.force_curves for measures in view.measured if measures.force_curves}
    in_newtons = {side: own for side, own in curves.items() if own.unit == "N"}
    return in_newtons or curves


def curve_names(view: VisitView) -> list[str]:
    regions = (name for curves in _force_curves(view).values() for name in curves.regions)
    return list(dict.fromkeys([WHOLE_FOOT, *regions]))


def force_section(view: VisitView, name: str) -> Section:
    """`name` is one of `curve_names`."""
    by_side = _force_curves(view)
    if not by_side:
        return Section("Force", ["No step is whole, so there is no curve."])
    unit = next(iter(by_side.values())).unit
    chosen = {side: own.whole if name == WHOLE_FOOT else own.regions.get(name) for side, own in by_side.items()}
    figure = figures.force_curves({side: curve for side, curve in chosen.items() if curve}, unit)
    notes = ["The line is the mean over the steps, and the band one standard deviation to each side."]
    if unit != "N":
        notes.append("This device gives no newtons, so each foot's summed readings are set against their highest.")
    return Section("Force" if unit == "N" else "Load", pictures=[[Picture(figure)]], notes=notes)


def _with_interval(estimate: Estimate | None, decimals: int) -> str | None:
    if estimate is None:
        return None
    mean = f"{estimate.mean:.{decimals}f}"
    return mean if estimate.low is None else f"{mean} ({estimate.low:.{decimals}f}–{estimate.high:.{decimals}f})"


def _formatted(value: float | None, specification: str) -> str | None:
    return None if value is None else format(value, specification)


_TIMING_ROWS: dict[str, Callable[[FootMeasures], Cell]] = {
    "Contact time (s)": lambda foot: _with_interval(foot.timing.contact_s, 2),
    "Stride time (s)": lambda foot: _with_interval(foot.timing.stride_s, 2),
    "Variation of stride time": lambda foot: _formatted(foot.timing.stride_cv, ".1%"),
    "Cadence (steps a minute)": lambda foot: _formatted(foot.timing.cadence_per_min, ".0f"),
    "Peak force (N)": lambda foot: _with_interval(foot.peak_force_n, 0),
}


def _asymmetry_fact(symmetry_pct: float, measure: str, comparative: str) -> Fact:
    if round(symmetry_pct) == 0:
        return Fact("Equal", f"{measure}, left and right")
    side = "right" if symmetry_pct > 0 else "left"
    return Fact(f"{abs(symmetry_pct):.0f}% {comparative}", f"{measure} on the {side}")


def gait_facts(view: VisitView) -> list[Fact]:
    facts = []
    cadences = [foot.timing.cadence_per_min for foot in view.measured if foot.timing.cadence_per_min]
    if cadences:
        facts.append(Fact(f"{sum(cadences) / len(cadences):.0f} steps a minute", "Cadence"))
    left = view.measures("left")
    right = view.measures("right")
    if not (left and right):
        return facts
    between = between_feet(left, right)
    if between.double_support_pct is not None:
        facts.append(Fact(f"{between.double_support_pct:.0f}% of the stride", "On both feet (double support)"))
    if between.contact_symmetry_pct is not None:
        facts.append(_asymmetry_fact(between.contact_symmetry_pct, "Contact time", "longer"))
    if between.force_symmetry_pct is not None:
        facts.append(_asymmetry_fact(between.force_symmetry_pct, "Peak force", "higher"))
    return facts


def headline(view: VisitView, compared: Section) -> str:
    """`compared` is left against right. Without it the highest place leads."""
    return compared.lead[0] if compared.pictures else hot_spots.headline(view)


def timing_section(view: VisitView) -> Section:
    rows: list[list[Cell]] = []
    for heading, cell_of in _TIMING_ROWS.items():
        cells = [cell_of(measures) for measures in view.measured]
        if any(cells):
            rows.append([heading, *cells])
    if not rows:
        return Section("Timing", ["No step is whole, so none can be timed."])
    sides = [side_word(measures.foot.side).capitalize() for measures in view.measured]
    return Section("Timing", table=Table(["", *sides], rows), notes=["Means over the steps, with 95% intervals."])


def left_against_right_section(view: VisitView) -> Section:
    title = "Left against right"
    left = view.measures("left")
    right = view.measures("right")
    if not (left and right):
        return Section(title, ["This needs both feet."])
    if view.visit.unit is None:
        return Section(title, ["Two uncalibrated insoles need not read alike, so their peaks are not compared."])
    compared = between_feet(left, right).regions
    if not compared:
        return Section(title, ["The two feet have no peak that can be compared."])
    left_peaks = regional_peaks(left)
    right_peaks = regional_peaks(right)
    pairs = {region: (left_peaks[region], right_peaks[region]) for region in compared}
    scale = view.scale
    widest = max(pairs, key=lambda region: abs(right_peaks[region] - left_peaks[region]))
    on_left, on_right = map(scale.number, pairs[widest])
    lead = (
        f"The feet differ most at the {plain_place(None, widest)}: {on_left} {scale.unit} on the left "
        f"and {on_right} on the right."
    )
    if on_left == on_right:
        lead = "The two feet have the same peaks."
    return Section(title, [lead], pictures=[[Picture(figures.left_against_right(pairs, scale))]])
