"""The measures that can be compared, and the recordings that give each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from plantar_dash.analyses.measures.columns import FOOT_TIMING, OF_REGION, STEP_TIMING
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, Kind, RecordingSet
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.cohort import study_sets
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

Family = Literal["regional", "timing", "temperature", "sway"]

WHOLE_FOOT = "Whole foot"
WHOLE_BODY = "Whole body"
KINDS: tuple[Kind, ...] = ("pressure", "thermogram", "sway")
_KIND_OF: dict[Family, Kind] = {
    "regional": "pressure",
    "timing": "pressure",
    "temperature": "thermogram",
    "sway": "sway",
}


@dataclass(frozen=True)
class ComparedMeasure:
    """`words` name it within a sentence. One that is `of_both_feet` belongs to neither side."""

    name: str
    words: str
    unit: str | None
    family: Family
    of_both_feet: bool = False

    @property
    def kind(self) -> Kind:
        return _KIND_OF[self.family]

    @property
    def difference_unit(self) -> str:
        return "percentage points" if self.unit == "%" else self.unit or ""


_UNITS = {one.name: one.unit for one in (*OF_REGION, *STEP_TIMING, *FOOT_TIMING)}


def _of_pressure(name: str, words: str, family: Family = "regional", *, of_both_feet: bool = False) -> ComparedMeasure:
    return ComparedMeasure(name, words, _UNITS[name], family, of_both_feet)


# The first that a set can give is its default.
MEASURES = {
    measure.name: measure
    for measure in (
        _of_pressure("mean_kpa", "mean pressure"),
        _of_pressure("peak_kpa", "peak pressure"),
        _of_pressure("comparable_peak_kpa", "peak pressure over 2 cm²"),
        _of_pressure("pti_kpa_s", "pressure-time integral"),
        _of_pressure("mean_force_n", "mean force"),
        _of_pressure("peak_force_n", "peak force"),
        _of_pressure("fti_n_s", "force-time integral"),
        _of_pressure("contact_area_cm2", "contact area"),
        _of_pressure("load_share_pct", "share of the load"),
        _of_pressure("stride_s", "stride time", "timing"),
        _of_pressure("contact_s", "contact time", "timing"),
        _of_pressure("stride_cv", "stride time variability", "timing"),
        _of_pressure("cadence_per_min", "cadence", "timing"),
        _of_pressure("double_support_pct", "double support", "timing", of_both_feet=True),
        _of_pressure("contact_symmetry_pct", "contact time asymmetry", "timing", of_both_feet=True),
        _of_pressure("force_symmetry_pct", "peak force asymmetry", "timing", of_both_feet=True),
        ComparedMeasure("temperature_c", "mean temperature", "°C", "temperature"),
        ComparedMeasure("tci", "Thermal Change Index", "°C", "temperature"),
        ComparedMeasure("area_cm2", "sway area", "cm²", "sway", of_both_feet=True),
        ComparedMeasure("velocity_cm_s", "sway velocity", "cm/s", "sway", of_both_feet=True),
        ComparedMeasure("mean_frequency_hz", "mean sway frequency", "Hz", "sway", of_both_feet=True),
    )
}
_STANDING_ONLY = {"mean_kpa", "mean_force_n"}
_WALKING_ONLY = {"pti_kpa_s", "fti_n_s"}
_NEED_AREAS = {"comparable_peak_kpa", "contact_area_cm2"}
_NEED_STRIDES = {"stride_s", "stride_cv", "cadence_per_min", "double_support_pct"}
_UNCALIBRATED = (
    "Uncalibrated readings cannot be compared between insoles. Compare load_share_pct, each region's share of the load."
)


def measure_called(typed: str) -> ComparedMeasure:
    """By its name or its words, in any case."""
    wanted = typed.strip().casefold()
    for measure in MEASURES.values():
        if wanted in (measure.name, measure.words.casefold()):
            return measure
    if wanted == "peak_raw":
        raise Refused(_UNCALIBRATED)
    raise Refused(f"There is no measure “{typed}”. Choose among {listing(MEASURES)}.")


def _may_give(measure: ComparedMeasure, entry: Entry, *, is_dense: bool) -> bool:
    """From the catalogue alone. The samples may still turn out to lack it, as those of a slow logger do."""
    if measure.kind != entry.kind:
        return False
    if entry.kind != "pressure":
        return True
    is_walk = entry.set.activity == "walking"
    if measure.family == "timing":
        if measure.name in _NEED_STRIDES and not entry.set.in_shoe:
            return False
        return is_walk and (measure.name != "force_symmetry_pct" or _gives_force(entry, is_dense=is_dense))
    if measure.name in (_STANDING_ONLY if is_walk else _WALKING_ONLY):
        return False
    if measure.name in _NEED_AREAS:
        return is_dense and entry.unit is not None
    if measure.unit in ("N", "N·s"):
        return _gives_force(entry, is_dense=is_dense)
    return measure.unit == "%" or entry.unit == "kPa"


def _gives_force(entry: Entry, *, is_dense: bool) -> bool:
    return entry.unit == "N" or (entry.unit == "kPa" and is_dense)


def measures_of(study: Study, entries: Iterable[Entry]) -> list[ComparedMeasure]:
    """Those that any of these recordings' parts may give."""
    kinds_of_entry = {(entry.set, entry.unit): entry for entry in entries}
    examples = [(entry, recordings.layout(study, entry.layout_key).is_dense) for entry in kinds_of_entry.values()]
    return [
        measure
        for measure in MEASURES.values()
        if any(_may_give(measure, entry, is_dense=is_dense) for entry, is_dense in examples)
    ]


def _sets_of_kind(study: Study, kind: Kind) -> dict[RecordingSet, list[Entry]]:
    def read() -> dict[RecordingSet, list[Entry]]:
        found: dict[RecordingSet, list[Entry]] = {one: [] for one, _ in study_sets(study, (kind,))}
        for part in recordings.parts(recordings.entries(study, (kind,))):
            found.setdefault(part.set, []).append(part)
        return found

    return study.until_changed(("parts by set", kind), read)


def entries_by_set(study: Study, kinds: Iterable[Kind] = KINDS) -> dict[RecordingSet, list[Entry]]:
    """Every set that has measures: those of pressure first, and within each kind the largest first."""
    return {one: own for kind in kinds for one, own in _sets_of_kind(study, kind).items()}


def comparable_sets(study: Study, kinds: Iterable[Kind] = KINDS) -> list[tuple[RecordingSet, int]]:
    """Each with its number of recordings."""
    return [(one, len(entries)) for one, entries in entries_by_set(study, kinds).items()]


def sets_giving(
    study: Study, chosen: RecordingSet | None, typed: str | None
) -> list[tuple[RecordingSet, ComparedMeasure]]:
    """The chosen set or else each one that gives the measure, with that measure or else with its own default."""
    by_set = entries_by_set(study)
    if not by_set:
        raise Refused("The study has no recordings of pressure, temperature or sway yet. Upload or import some first.")
    if chosen and chosen not in by_set:
        raise Refused(f"The study has no recordings of this kind: {chosen}. Choose another set.")
    offered = {one: measures_of(study, by_set[one]) for one in ([chosen] if chosen else by_set)}
    wanted = measure_called(typed) if typed is not None else None
    found = [(one, wanted or measures[0]) for one, measures in offered.items() if wanted is None or wanted in measures]
    if found:
        return found
    names = dict.fromkeys(measure.name for measures in offered.values() for measure in measures)
    whose = f"These recordings ({chosen})" if chosen else "The study's recordings"
    raise Refused(f"{whose} do not give {typed}. They give {listing(names)}.")
