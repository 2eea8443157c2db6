"""Measured feet whose peaks are planted, and ways to spoil them."""

from dataclasses import replace

import numpy as np

from plantar_dash.analyses.person.views import view_person
from plantar_dash.analyses.person.visits import visits
from plantar_dash.model.recording import Flag, Marks, Quality
from plantar_dash.numerics.estimates import Estimate
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import silence


def opened(study, visit_name=None):
    return view_person(study, visits(roster(study)[0]), visit_name)


def with_peaks(measures, peaks_kpa, *, dense=True, reach_kpa=5):
    """As from sensors of 2 cm² all over the sole, unless it is not `dense`. Other regions have 100 kPa."""
    regions = []
    for region in measures.regions:
        mean = peaks_kpa.get(region.name, 100)
        peak = Estimate(mean, mean - reach_kpa, mean + reach_kpa)
        regions.append(replace(region, peak_kpa=peak, comparable_peak_kpa=peak if dense else None))
    return replace(measures, regions=regions)


def with_entry(measures, **changes):
    entries = [replace(entry, **changes) for entry in measures.entries]
    return replace(measures, entries=entries, foot=Foot(entries))


def with_set(measures, **changes):
    return with_entry(measures, set=replace(measures.foot.set, **changes))


def flagged(measures, kind):
    return with_entry(measures, quality=Quality((Flag(kind, ""),)))


def varied(values):
    """Steps that are all alike would look like saturated sensors."""
    return (values * np.random.default_rng(0).uniform(0.99, 1, values.shape)).round(2)


# By a part of the reason that is given.
UNFIT = {
    "12 mid-gait steps": lambda measures: replace(measures, steps=11),
    "no mid-gait step": lambda measures: replace(measures, are_mid_gait=False),
    "barefoot": lambda measures: with_set(measures, in_shoe=False),
    "standing": lambda measures: with_set(measures, activity="standing"),
    "saturated": lambda measures: flagged(measures, "saturated"),
    "not calibrated": lambda measures: with_entry(measures, unit="N"),
}
PARTLY_BLIND = {
    "faulty": lambda measures: with_entry(measures, marks=Marks(faulty=(0,))),
    "silent": lambda measures: flagged(measures, silence.KIND),
    "no load at all": lambda measures: flagged(measures, "zero"),
    "stuck": lambda measures: flagged(measures, "stuck"),
}
