"""Placing a new foot against frozen profiles, without clustering again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from plantar_dash.analyses.profiles.method.distances import all_centres, distance_matrix
from plantar_dash.analyses.profiles.method.features import FootFeatures
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.analyses.profiles.method.settings import LOADS, Distance
from plantar_dash.model.arrays import Floats, evenly

_NEAREST_SHARE = 0.15
_NEAR_FACTOR = 3.5
_MOST_MEMBERS = 200


@dataclass(frozen=True, eq=False)
class Members:
    """The mean RPP of a profile's feet, and how far a foot may lie from the nearest of them."""

    mean_rpp: Floats
    reach: float

    def are_near(self, mean_rpp: Floats) -> bool:
        return _to_nearest(mean_rpp, self.mean_rpp) <= self.reach + 1e-9


@dataclass(frozen=True, eq=False)
class ProfileBounds:
    """One profile: its medoid, and how far a foot may lie from that, and from the profile's mean RPP.

    Only `pairs` has `members`, and only since version 0.3.0.
    """

    number: int
    medoid: FootFeatures
    reach: float
    mean_rpp: Floats
    rpp_reach: float
    members: Members | None = None


@dataclass(frozen=True, eq=False)
class PlacingRule:
    """`centres` are each region's levels, frozen, for `centers`. `load_regions` are those of the feet's loads."""

    distance: Distance
    anchors: list[ProfileBounds]
    centres: list[Floats] | None
    load_regions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Placement:
    """`cluster` is None for a foot unlike any. `margin` is how much further the runner-up lies."""

    cluster: int | None
    nearest: int
    distance: float
    runner_up: int | None
    margin: float | None


def _far_fence(spread: Floats) -> float:
    """Tukey's outer fence, so that one odd member cannot stretch it; at least twice the median, as few members vary."""
    lower, median, upper = np.percentile(spread, [25, 50, 75])
    return float(max(upper + 3 * (upper - lower), 2 * median))


def _to_nearest(mean_rpp: Floats, members_rpp: Floats) -> float:
    """The radius that holds a share of the members. A fixed number of them could all be one person's feet."""
    return float(np.quantile(np.linalg.norm(members_rpp - mean_rpp, axis=1), _NEAREST_SHARE))


def _members(mean_rpp: Floats) -> Members | None:
    """A `pairs` profile takes in feet of other levels, which widen a fence round its mean but not this median."""
    if len(mean_rpp) < 2:
        return None
    kept = mean_rpp[evenly(len(mean_rpp), _MOST_MEMBERS)]
    to_others = [_to_nearest(foot, np.delete(kept, index, axis=0)) for index, foot in enumerate(kept)]
    return Members(kept, _NEAR_FACTOR * float(np.median(to_others)))


def placing_rule(
    features: Sequence[FootFeatures],
    distances: Floats,
    profiles: Sequence[Cluster],
    distance: Distance,
    load_regions: Sequence[str] = (),
) -> PlacingRule:
    mean_rpp = np.array([foot.mean_rpp for foot in features])
    anchors = []
    for profile in profiles:
        reach = _far_fence(distances[profile.medoid, profile.members])
        if distance == "centers":
            # Most members share all their levels and so have no spread: halfway to the next profile still belongs.
            others = [distances[profile.medoid, other.medoid] for other in profiles if other is not profile]
            reach = max(reach, min(others, default=0.0) / 2)
        rpp_reach = _far_fence(np.linalg.norm(mean_rpp[profile.members] - profile.mean_rpp, axis=1))
        members = _members(mean_rpp[profile.members]) if distance == "pairs" else None
        medoid = features[profile.medoid]
        anchors.append(ProfileBounds(profile.number, medoid, float(reach), profile.mean_rpp, rpp_reach, members))
    centres = all_centres(mean_rpp) if distance == "centers" else None
    return PlacingRule(distance, anchors, centres, list(load_regions))


def _has_levels_of(profile: ProfileBounds, mean_rpp: Floats) -> bool:
    """`centers` snaps an extreme foot to an ordinary level, and `pairs` ignores levels, so mean RPP is asked too."""
    if np.linalg.norm(mean_rpp - profile.mean_rpp) > profile.rpp_reach + 1e-9:
        return False
    return profile.members is None or profile.members.are_near(mean_rpp)


def place(foot: FootFeatures, against: PlacingRule) -> Placement:
    distances = distance_matrix([foot, *(a.medoid for a in against.anchors)], against.distance, against.centres)[0, 1:]
    first, *rest = np.argsort(distances, kind="stable")
    nearest = against.anchors[first]
    is_in_reach = distances[first] <= nearest.reach + 1e-9
    inside = is_in_reach and (against.distance in LOADS or _has_levels_of(nearest, foot.mean_rpp))
    return Placement(
        nearest.number if inside else None,
        nearest.number,
        float(distances[first]),
        against.anchors[rest[0]].number if rest else None,
        float(distances[rest[0]] - distances[first]) if rest else None,
    )
