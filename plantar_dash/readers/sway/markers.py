"""From any file's markers to the sites of a standing body, along that body's own axes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.sway import COM, JOINTS, marker_layout
from plantar_dash.model.units import CM_PER
from plantar_dash.model.wording import listing
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway import common, sites
from plantar_dash.readers.table import tidy

_NOT_A_POSITION = re.compile(r"(angles?|power|force|moment|grf)$", re.IGNORECASE)
_BODY_CM = (60, 240)
_WALKED_CM = 50
_STEPPED_CM = 20
_LEVELS = {"toe": 0, "ankle": 0, "knee": 1, "hip": 2, "mass": 2, "shoulder": 3}


def is_position(name: str) -> bool:
    """Not so the angles and forces that a model stores among the points."""
    return not _NOT_A_POSITION.search(name.strip())


def bare_names(written: Sequence[str]) -> list[str]:
    """Without the subject's name that some systems put first, and numbered where they repeat."""
    names = [tidy(re.sub("[,+]", " ", name.rpartition(":")[2])) for name in written]
    while len(names) > 2 and len({name.partition("_")[:2] for name in names}) == 1 and "_" in names[0]:
        if all(map(sites.is_known, names)):
            break
        names = [name.partition("_")[2] for name in names]
    seen = Counter[str]()
    bare = []
    for number, name in enumerate(names, 1):
        seen[name] += 1
        if not name:
            bare.append(f"Point {number}")
        elif seen[name] == 1:
            bare.append(name)
        else:
            bare.append(f"{name} ({seen[name]})")
    return bare


def _unit_from_size(points: dict[str, Floats]) -> str:
    """Only one unit gives a body a human size."""
    known = [track for name, track in points.items() if sites.is_known(name)]
    places = [np.nanmean(track, axis=0) for track in (known if len(known) > 2 else points.values())]
    size = np.ptp(places, axis=0).max() if places else 0
    return next((unit for unit in ("mm", "cm", "m") if _BODY_CM[0] < size * CM_PER[unit] < _BODY_CM[1]), "")


def _asked_axes(source: Source, names: list[str]) -> Floats:
    options = {f"{f}-forward-{u}-up": f"{f.upper()} is forward and {u.upper()} up" for f, u in permutations("xyz", 2)}
    message = "There are too few markers to show which way is up and which is forward. Say which."
    answer = source.ask(message, common.question_key("sway-axes-", names), options).split("-")
    forward, up = np.eye(3)[["xyz".index(answer[0]), "xyz".index(answer[2])]]
    return np.array([np.cross(forward, up), forward, up])


def _body_axes(places: dict[str, Floats]) -> Floats | None:
    """Rows to the right, forward and up. Up is one of the laboratory's axes, so that leaning stays visible."""
    levels = {site: _LEVELS[site.split()[-1]] for site in places}
    low, high = (
        np.mean([places[site] for site in places if levels[site] == level], axis=0)
        for level in (min(levels.values()), max(levels.values()))
    )
    pairs = [joint for joint in JOINTS if {f"left {joint}", f"right {joint}"} <= places.keys()]
    if not pairs or np.abs(rise := high - low).max() < 15:
        return None
    up = np.eye(3)[np.abs(rise).argmax()] * np.sign(rise)
    right = np.mean([places[f"right {joint}"] - places[f"left {joint}"] for joint in pairs], axis=0)
    right -= up * (right @ up)
    width_cm = np.linalg.norm(right)
    if width_cm < 2:
        return None
    forward = np.cross(up, right / width_cm)
    feet = [(places.get(f"{side} toe"), places.get(f"{side} ankle")) for side in ("left", "right")]
    # Toes that point backwards show left-handed coordinates.
    if sum((toe - ankle) @ forward for toe, ankle in feet if toe is not None and ankle is not None) < 0:
        forward = -forward
    return np.array([right / width_cm, forward, up])


def _position(own: list[Floats]) -> Floats:
    """Of two markers, a third of the way from the trochanter to the iliac spine."""
    return own[0] + (own[-1] - own[0]) / 3


def read(source: Source, time_s: Floats, positions: Floats, written: Sequence[str], unit: str) -> Contents:
    """`positions` is samples by markers by the file's three axes, and `unit` is empty if the file has none."""
    kept = [i for i, name in enumerate(written) if is_position(name)]
    names = bare_names([written[i] for i in kept])
    positions = common.without_placeholders(positions[:, kept])
    points = {name: positions[:, i] for i, name in enumerate(names) if np.isnan(positions[:, i, 0]).mean() < 0.5}
    unit = common.known_unit(unit) or _unit_from_size(points)
    if source.as_filed:
        return common.as_filed(source, time_s, positions, names, unit)
    factor = CM_PER[unit or common.ask_unit(source, names)]
    if points and (travel_cm := np.median([*map(common.travel, points.values())]) * factor) > _WALKED_CM:
        raise common.not_standing(f"the markers travel {travel_cm / 100:.1f} m")

    chosen, notes = sites.choose(names, list(points), source)
    layout = marker_layout(chosen)
    body_cm = {site: _position([points[name] for name in chosen[site]]) * factor for site in layout.points}
    body_cm = {site: common.without_placeholders(track) for site, track in body_cm.items()}
    feet_cm = [common.travel(track) for site, track in body_cm.items() if site.endswith("ankle")]
    if max(feet_cm, default=0) > _STEPPED_CM:
        raise common.not_standing(f"an ankle moves by {max(feet_cm):.0f} cm")
    axes = _body_axes({site: np.nanmean(track, axis=0) for site, track in body_cm.items()})
    turned = np.stack(list(body_cm.values()), axis=1) @ (_asked_axes(source, names) if axes is None else axes).T
    if hips := [" with ".join(own) for site, own in chosen.items() if site.endswith("hip")]:
        notes.append(f"Hips from {listing(hips)}.")
    if COM not in chosen:
        notes.append("There is no centre of mass, so markers stand in for it.")
    return common.contents(source, time_s, turned, layout, *notes)
