"""What is measured of a foot, over all its trials."""

from dataclasses import dataclass, field
from functools import cached_property

from plantar_dash.analyses.measures.method.curves import ForceCurves
from plantar_dash.analyses.measures.method.regional import Values
from plantar_dash.analyses.measures.method.sensors import SensorTotals
from plantar_dash.analyses.measures.method.timing import Timing
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Activity, Entry
from plantar_dash.model.regions import Sole
from plantar_dash.numerics.estimates import Estimate
from plantar_dash.numerics.pictures import PeakPicture, PeakStep, mean_picture
from plantar_dash.pipeline.cohort import LeftOut
from plantar_dash.pipeline.feet import Foot


@dataclass(frozen=True)
class RegionMeasures:
    """columns.py defines each measure. Standing has no steps, so its estimates have no interval."""

    name: str
    peak_kpa: Estimate | None = None
    comparable_peak_kpa: Estimate | None = None
    pti_kpa_s: Estimate | None = None
    peak_force_n: Estimate | None = None
    fti_n_s: Estimate | None = None
    contact_area_cm2: Estimate | None = None
    mean_kpa: Estimate | None = None
    mean_force_n: Estimate | None = None
    peak_raw: Estimate | None = None
    load_share_pct: Estimate | None = None
    note: str | None = None

    def estimate(self, measure: str) -> Estimate | None:
        found: Estimate | None = getattr(self, measure)
        return found


@dataclass(frozen=True, eq=False)
class PerStep:
    """A value for each step, which is NaN where it is not known. `regions` is by region and then by measure."""

    entries: list[Entry]
    start_s: Floats
    contact_s: Floats
    stride_s: Floats
    regions: dict[str, Values]


@dataclass(frozen=True, eq=False)
class FootNumbers:
    """`entries` are the trials that were measured, and `left_out` the foot's others.

    `peak_force_n` is the whole foot's, and `spikes` counts the values that were left out as such.
    Standing has `standing_s` and no steps. `why_no_peak` is given where no trial was logged fast enough.
    """

    foot: Foot
    entries: list[Entry]
    left_out: list[LeftOut]
    regions: list[RegionMeasures]
    spikes: int
    steps: int = 0
    are_mid_gait: bool = False
    timing: Timing = field(default_factory=Timing)
    peak_force_n: Estimate | None = None
    per_step: PerStep | None = None
    why_no_peak: str | None = None
    standing_s: float | None = None

    @property
    def unit(self) -> str | None:
        """kPa, N, or None for an uncalibrated device."""
        return self.foot.unit

    @property
    def activity(self) -> Activity:
        return self.foot.set.activity

    def region(self, name: str) -> RegionMeasures | None:
        return next((region for region in self.regions if region.name == name), None)


@dataclass(frozen=True, eq=False)
class TrialSensors:
    entry: Entry
    totals: SensorTotals
    sole: Sole
    layout: Layout


@dataclass(frozen=True, eq=False, kw_only=True)
class FootMeasures(FootNumbers):
    """The numbers with what figures need. `sole` is the first trial's. Standing has no `force_curves`.

    Only a walk in shoes, in kPa, has `trial_sensors`, and `place_steps`, which are `peak_steps` over 2 cm².
    """

    sole: Sole
    force_curves: ForceCurves | None
    peak_steps: list[PeakStep]
    trial_sensors: list[TrialSensors] = field(default_factory=list)
    place_steps: list[PeakStep] = field(default_factory=list)

    @cached_property
    def picture(self) -> PeakPicture | None:
        """In the foot's `unit`. There is none where there is no peak, or one force for the whole foot."""
        if not self.peak_steps or self.foot.set.is_one_force:
            return None
        return mean_picture(self.peak_steps)

    @cached_property
    def comparable_picture(self) -> PeakPicture | None:
        """With the peaks that are held against a limit, where the foot has them, and otherwise like `picture`."""
        return mean_picture(self.place_steps) if self.place_steps else self.picture
