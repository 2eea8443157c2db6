"""The roll-over: a typical step frame by frame, with its centre-of-pressure line."""

from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.analyses.measures.comparing import main_peak
from plantar_dash.analyses.measures.measuring import measure_feet
from plantar_dash.analyses.measures.results import PerStep
from plantar_dash.analyses.measures.trials import walked
from plantar_dash.model.arrays import Floats, evenly
from plantar_dash.model.errors import Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry
from plantar_dash.model.regions import Sole
from plantar_dash.numerics.pictures import PeakPicture, mean_picture
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.soles import sole_of
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

MOST_FRAMES = 40
_LEAST_LOAD_FOR_A_CENTRE = 0.05  # Of the step's highest. Below it, a few stray sensors would throw the line about.


@dataclass(frozen=True, eq=False)
class RollOver:
    """Real frames of one step of `entry`, evenly spread, in the foot's unit. `peak` is that step's own picture.

    Each frame has its time since the contact began, and its x and y in `centre_mm`, which are NaN with hardly any load.
    """

    entry: Entry
    start_s: float
    time_s: Floats
    frames: list[PeakPicture]
    centre_mm: Floats
    peak: PeakPicture


def _typical_step(per_step: PerStep, measure: str) -> int:
    """The one whose regional peaks lie nearest to their medians, among those that lack the least."""
    peaks = np.array([values[measure] for values in per_step.regions.values() if measure in values])
    known = np.ma.masked_invalid(peaks)
    distances = np.abs(known - np.ma.median(known, axis=1, keepdims=True)).sum(axis=0).filled(np.inf)
    lacking = np.isnan(peaks).sum(axis=0) + np.isnan(per_step.contact_s)
    return int(np.lexsort((distances, lacking))[0])


def _centres_mm(values: Floats, sole: Sole) -> Floats:
    loads = np.nan_to_num(values).clip(min=0)
    if sole.areas_cm2 is not None:
        loads = loads * sole.areas_cm2
    total = loads.sum(axis=1, keepdims=True)
    return loads @ sole.centres_mm / np.where(total > _LEAST_LOAD_FOR_A_CENTRE * total.max(), total, np.nan)


def _pictures(layers: Floats, peaks: Floats, sole: Sole, layout: Layout) -> list[PeakPicture]:
    """All on one grid, which is found by drawing each loaded sensor's number."""
    is_drawn = (peaks > 0) | (layout.matrix is None)
    numbered = mean_picture([(np.where(is_drawn, np.arange(1.0, len(peaks) + 1), 0), sole, layout)])
    numbers = np.nan_to_num(numbered.values).round().astype(int)
    off_foot = np.isnan(numbered.values)
    return [replace(numbered, values=np.where(off_foot, np.nan, np.r_[0, layer][numbers])) for layer in layers]


def roll_over(study: Study, foot: Foot) -> RollOver | Unavailable:
    measured, left_out = measure_feet(study, [foot])
    if not measured:
        return Unavailable(left_out[0].reason)
    (numbers,) = measured
    if numbers.per_step is None:
        return Unavailable("The recording is of standing, which has no roll-over.")
    if foot.set.is_one_force:
        return Unavailable("This insole gives one force for the whole foot, so it shows no roll-over.")
    measure = main_peak(numbers)
    if measure is None:
        return Unavailable(numbers.why_no_peak or "No step has all its values.")
    chosen = _typical_step(numbers.per_step, measure)
    entry = numbers.per_step.entries[chosen]
    in_trial = chosen - numbers.per_step.entries.index(entry)

    signal = recordings.signal(study, entry.id)
    layout = recordings.layout(study, entry.layout_key)
    sole = sole_of(study, entry, signal)
    frames = walked(entry, signal, layout, sole, overwrite=True).frames
    rows = frames.starts[in_trial] + np.arange(frames.lengths[in_trial])
    values = np.where(frames.faulty, np.nan, frames.values[rows].astype(float))
    peaks = np.fmax.reduce(values)
    shown = evenly(len(rows), MOST_FRAMES)
    peak, *pictures = _pictures(np.vstack([peaks, values[shown]]), peaks, sole, layout)
    start_s = float(frames.time_s[rows[0]])
    return RollOver(
        entry=entry,
        start_s=start_s,
        time_s=frames.time_s[rows[shown]] - start_s,
        frames=pictures,
        centre_mm=_centres_mm(values, sole)[shown],
        peak=peak,
    )
