"""A foot's regions against each other, and the left foot against the right."""

from dataclasses import dataclass, field

from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.numerics.estimates import Estimate

# The best kind of peak that a device gives comes first.
_PEAK_UNITS = {"comparable_peak_kpa": "kPa", "peak_kpa": "kPa", "peak_force_n": "N", "peak_raw": None}
_SAME_STRIDE_WITHIN = 0.1


@dataclass(frozen=True)
class RankedRegion:
    """`peak` is the region's value of `measure`. Only `comparable_peak_kpa` may be held against a limit."""

    region: str
    peak: Estimate
    measure: str
    unit: str | None
    note: str | None


@dataclass(frozen=True)
class BetweenFeet:
    """Symmetry is right minus left, in percent of their mean. That of `regions` is of the feet's `main_peak`."""

    double_support_s: float | None = None
    double_support_pct: float | None = None
    contact_symmetry_pct: float | None = None
    force_symmetry_pct: float | None = None
    regions: dict[str, float] = field(default_factory=dict)


def main_peak(measures: FootNumbers) -> str | None:
    """The name of the measure by which this foot's regions are ranked."""
    return next((name for name in _PEAK_UNITS if any(region.estimate(name) for region in measures.regions)), None)


def hot_spots(measures: FootNumbers) -> list[RankedRegion]:
    """Every region that has a peak, the highest first."""
    measure = main_peak(measures)
    if measure is None:
        return []
    spots = []
    for region in measures.regions:
        if peak := region.estimate(measure):
            spots.append(RankedRegion(region.name, peak, measure, _PEAK_UNITS[measure], region.note))
    return sorted(spots, key=lambda spot: -spot.peak.mean)


def regional_peaks(measures: FootNumbers) -> dict[str, float]:
    """From toes to heel, in the best kind of peak that the device gives."""
    peaks = {spot.region: spot.peak.mean for spot in hot_spots(measures)}
    return {region.name: peaks[region.name] for region in measures.regions if region.name in peaks}


def _symmetry_pct(left: Estimate | None, right: Estimate | None) -> float | None:
    if left is None or right is None or left.mean + right.mean <= 0:
        return None
    return 200 * (right.mean - left.mean) / (left.mean + right.mean)


def _double_support(left: FootNumbers, right: FootNumbers) -> tuple[float, float] | tuple[None, None]:
    """In seconds and in percent of the stride.

    In walking a foot is always down, so whatever the two contacts exceed a stride by is spent on both. Unlike their
    overlap in time, that needs no common clock, which the feet's recordings often lack.
    """
    contacts = [foot.timing.contact_s for foot in (left, right)]
    strides = [foot.timing.stride_s for foot in (left, right)]
    contacts_s = [contact.mean for contact in contacts if contact]
    strides_s = [stride.mean for stride in strides if stride]
    if len(contacts_s) < 2 or len(strides_s) < 2 or left.why_no_peak or right.why_no_peak:
        return None, None
    stride_s = sum(strides_s) / 2
    on_both_s = sum(contacts_s) - stride_s
    if max(strides_s) - min(strides_s) > _SAME_STRIDE_WITHIN * stride_s or on_both_s < 0:
        return None, None
    return on_both_s, 100 * on_both_s / stride_s


def _regional_symmetry(left: FootNumbers, right: FootNumbers) -> dict[str, float]:
    """Two uncalibrated insoles need not read alike, so their loads are not compared."""
    measure = main_peak(left)
    if measure is None or measure != main_peak(right) or left.unit is None:
        return {}
    found = {}
    for region in left.regions:
        other = right.region(region.name)
        symmetry_pct = _symmetry_pct(region.estimate(measure), other.estimate(measure) if other else None)
        if symmetry_pct is not None:
            found[region.name] = symmetry_pct
    return found


def between_feet(left: FootNumbers, right: FootNumbers) -> BetweenFeet:
    """For the two feet of one session, condition and set."""
    double_support_s, double_support_pct = _double_support(left, right)
    return BetweenFeet(
        double_support_s=double_support_s,
        double_support_pct=double_support_pct,
        contact_symmetry_pct=_symmetry_pct(left.timing.contact_s, right.timing.contact_s),
        force_symmetry_pct=_symmetry_pct(left.peak_force_n, right.peak_force_n),
        regions=_regional_symmetry(left, right),
    )
