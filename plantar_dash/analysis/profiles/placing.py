"""Placing a new foot against frozen profiles, without clustering again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.analysis.profiles.distances import all_centres, distance_matrix
from plantar_dash.analysis.profiles.features import FootFeatures
from plantar_dash.analysis.profiles.result import Cluster
from plantar_dash.analysis.profiles.settings import Distance
from plantar_dash.model.arrays import Floats


@dataclass(frozen=True, eq=False)
class Anchor:
    """One profile: its medoid, and how far a foot may lie from that, and from the profile's mean RPP."""

    number: int
    medoid: FootFeatures
    reach: float
    mean_rpp: Floats
    rpp_reach: float


@dataclass(frozen=True, eq=False)
class Yardstick:
    """`centres` are each region's levels, frozen, for the `centers` distance."""

    distance: Distance
    anchors: list[Anchor]
    centres: list[Floats] | None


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


def yardstick(
    features: Sequence[FootFeatures], distances: Floats, profiles: Sequence[Cluster], distance: Distance
) -> Yardstick:
    mean_rpp, anchors = np.array([foot.mean_rpp for foot in features]), []
    for profile in profiles:
        reach = _far_fence(distances[profile.medoid, profile.members])
        if distance == "centers":
            # Most members share all their levels and so have no spread: halfway to the next profile still belongs.
            others = [distances[profile.medoid, other.medoid] for other in profiles if other is not profile]
            reach = max(reach, min(others, default=0.0) / 2)
        rpp_reach = _far_fence(np.linalg.norm(mean_rpp[profile.members] - profile.mean_rpp, axis=1))
        anchors.append(Anchor(profile.number, features[profile.medoid], float(reach), profile.mean_rpp, rpp_reach))
    return Yardstick(distance, anchors, all_centres(mean_rpp) if distance == "centers" else None)


def place(foot: FootFeatures, against: Yardstick) -> Placement:
    distances = distance_matrix([foot, *(a.medoid for a in against.anchors)], against.distance, against.centres)[0, 1:]
    first, *rest = np.argsort(distances, kind="stable")
    nearest = against.anchors[first]
    # `centers` snaps an extreme foot to an ordinary level, and `pairs` ignores levels, so mean RPP is asked too.
    inside = (
        distances[first] <= nearest.reach + 1e-9
        and np.linalg.norm(foot.mean_rpp - nearest.mean_rpp) <= nearest.rpp_reach + 1e-9
    )
    return Placement(
        nearest.number if inside else None,
        nearest.number,
        float(distances[first]),
        against.anchors[rest[0]].number if rest else None,
        float(distances[rest[0]] - distances[first]) if rest else None,
    )
