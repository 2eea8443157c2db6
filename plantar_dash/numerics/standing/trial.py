"""A stored trial of quiet standing, centred and scaled for analysis."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import SIDES, Quality, SwayTrial
from plantar_dash.model.sway import AXES, COM, COP, JOINTS
from plantar_dash.model.wording import sentence_case
from plantar_dash.numerics.standing.gaps import bridged, evenly_timed


@dataclass(frozen=True, eq=False)
class PreparedTrial:
    """`series` is samples by `variables`, in `unit`, with NaN in long gaps. ML is to the right and AP forward.

    Its first two variables, and `path_cm` about its own mean, follow the point named by `path_of`.
    """

    rate_hz: float
    variables: tuple[str, ...]
    series: Floats
    unit: str
    path_cm: Floats
    path_of: str
    notes: tuple[str, ...] = ()


def _midpoint(points: dict[str, Floats], joint: str) -> Floats | None:
    left, right = (points.get(f"{side} {joint}") for side in SIDES)
    return None if left is None or right is None else (left + right) / 2


def _leading(points: dict[str, Floats]) -> tuple[str, Floats]:
    """The centre of pressure or of mass, or else what lies nearest to the latter."""
    for name in (COP, COM):
        if name in points:
            return name, points[name]
    joints = ("hip", "shoulder", "knee")
    for joint in joints:
        middle = _midpoint(points, joint)
        if middle is not None:
            return f"mid-{joint}", middle
    return next((name, points[name]) for joint in joints for name in points if name.endswith(joint))


def _body_length_cm(points: dict[str, Floats]) -> float | None:
    """From shoulder to hip, knee and ankle, each averaged over time and the sides that have both ends."""
    total_cm = 0.0
    for upper, lower in pairwise(JOINTS[:4]):
        ends = [(f"{side} {upper}", f"{side} {lower}") for side in SIDES]
        lengths = [np.linalg.norm(points[a] - points[b], axis=1) for a, b in ends if a in points and b in points]
        if not lengths:
            return None
        total_cm += float(np.nanmean(lengths))
    return total_cm


def trial_of(recorded: SwayTrial, layout: Layout) -> PreparedTrial:
    rate_hz, even = evenly_timed(recorded)
    values, flags = bridged(even, rate_hz)
    tracks = np.split(values, len(layout.points), axis=1)
    points = dict(zip(layout.points, tracks, strict=True))
    path_of, leading = _leading(points)
    ankles = _midpoint(points, "ankle")
    length_cm = _body_length_cm(points)
    notes = [flag.words for flag in flags]
    if path_of not in (COP, COM):
        notes.append(f"There is no centre of mass, so the {path_of} stands in for it.")
    if path_of != COP and ankles is None:
        notes.append(f"Without both ankles, positions are centred on the mean of the {path_of}.")
    if path_of != COP and not length_cm:
        notes.append("Without shoulder, hip, knee and ankle, positions are not scaled to the body's length.")
    points = {path_of: leading} | points
    origin = np.nanmean(leading if ankles is None else ankles, axis=0)
    centred_cm = np.hstack([track - origin for track in points.values()])
    from_above_cm = leading[:, :2]
    return PreparedTrial(
        rate_hz=rate_hz,
        variables=tuple(f"{sentence_case(name)} {axis}" for name in points for axis in AXES[: len(origin)]),
        series=centred_cm / (length_cm or 1),
        unit="body lengths" if length_cm else "cm",
        path_cm=from_above_cm - np.nanmean(from_above_cm, axis=0),
        path_of=path_of,
        notes=tuple(notes),
    )


def trial_quality(recorded: SwayTrial) -> Quality:
    rate_hz, even = evenly_timed(recorded)
    _, flags = bridged(even, rate_hz)
    return Quality(flags)
