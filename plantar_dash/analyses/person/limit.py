"""When the limit in kPa may be held against a foot, and when a foot may be called under it."""

import numpy as np

from plantar_dash.analyses.measures.comparing import main_peak
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.measures.trials import FAULTY_SENSOR, NO_SOUND_SENSOR
from plantar_dash.study import silence

LEAST_STEPS = 12
COMPARABLE = "comparable_peak_kpa"

_DOUBTS = {
    silence.KIND: "A sensor has gone silent, so the load there is not known.",
    "zero": "A region shows no load at all, which a dead sensor would explain.",
    "stuck": "A sensor is stuck, so the load there is not known.",
}


def _has_flag(measures: FootNumbers, kind: str) -> bool:
    return any(flag.kind == kind for entry in measures.entries for flag in entry.quality.flags)


def mid_gait_steps(measures: FootNumbers) -> int:
    """Those that have values. A gap in time takes them from its step."""
    if not measures.are_mid_gait or measures.per_step is None:
        return 0
    every_measure = [own for values in measures.per_step.regions.values() for own in values.values()]
    return measures.steps - int(np.isnan(every_measure).all(axis=0).sum())


def why_not_a_walk_in_kpa(measures: FootNumbers) -> str | None:
    if measures.unit != "kPa":
        return "The recording is not calibrated in kPa."
    if measures.activity != "walking":
        return "The recording is of standing, not walking."
    if not measures.foot.set.in_shoe:
        return "The recording is barefoot, not in a shoe."
    if main_peak(measures) is None:
        return measures.why_no_peak or "No step has all its values."
    return None


def why_no_verdict(measures: FootNumbers) -> str | None:
    """The limit is about calibrated, mid-gait steps in a shoe."""
    if reason := why_not_a_walk_in_kpa(measures):
        return reason
    return None if measures.are_mid_gait else "The recording has no mid-gait step."


def why_no_limit(measures: FootNumbers) -> str | None:
    """Without such a reason, a region over the limit is a finding, however few the steps."""
    if reason := why_no_verdict(measures):
        return reason
    if main_peak(measures) != COMPARABLE:
        return "This insole can miss a peak: the limit needs sensors of about 2 cm² or less all over the sole."
    return None


def why_clipped(measures: FootNumbers) -> str | None:
    return "A sensor is saturated, so the true peak is not known." if _has_flag(measures, "saturated") else None


def why_peaks_are_unsure(measures: FootNumbers) -> str | None:
    if (steps := mid_gait_steps(measures)) < LEAST_STEPS:
        return f"It needs {LEAST_STEPS} mid-gait steps, and the foot has {steps}."
    return why_clipped(measures)


def why_a_place_is_unseen(measures: FootNumbers) -> str | None:
    notes = " ".join(region.note or "" for region in measures.regions)
    if any(entry.marks.faulty for entry in measures.entries) or FAULTY_SENSOR in notes or NO_SOUND_SENSOR in notes:
        return "A sensor is faulty, so the load there is not known."
    return next((words for kind, words in _DOUBTS.items() if _has_flag(measures, kind)), None)


def why_no_all_clear(measures: FootNumbers) -> str | None:
    return why_no_limit(measures) or why_peaks_are_unsure(measures) or why_a_place_is_unseen(measures)
