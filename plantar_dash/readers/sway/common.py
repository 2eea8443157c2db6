"""What the readers of trials share: the label, the unit, and what counts as a trial at all."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats, fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Label, Recording, SwayTrial
from plantar_dash.model.units import CM_PER
from plantar_dash.readers.names import label_from_path, stem
from plantar_dash.readers.source import Contents, Source

_SHORTEST_S = 1.0
_NAMES_NOBODY = re.compile(r"(trial|static|stand(ing)?|sway|take|test|rep)[ _-]?\d*", re.IGNORECASE)


def _label(path: str) -> Label:
    label = label_from_path(path)
    folder = label_from_path(path.rpartition("/")[0] + "/")
    if _NAMES_NOBODY.fullmatch(stem(path)) and folder.identity == "stated":
        return replace(folder, side=None, trial=stem(path))
    return replace(label, side=None, trial=" ".join(filter(None, (label.trial, label.side))))


def question_key(prefix: str, names: list[str]) -> str:
    """One answer settles every file with the same columns or markers."""
    return prefix + fingerprint(sorted(name.casefold() for name in names))[:8]


def ask_unit(source: Source, names: list[str]) -> str:
    options = {"mm": "Millimetres", "cm": "Centimetres", "m": "Metres", "in": "Inches"}
    message = "The file does not give the unit of its positions. Say which it is."
    return source.ask(message, question_key("sway-unit-", names), options)


def known_unit(unit: str) -> str:
    unit = re.sub(r"(milli|centi)?met(er|re)s?", lambda match: (match[1] or "")[:1] + "m", unit)
    if unit and unit not in CM_PER:
        raise Refused(f"“{unit[:12]}” is not a unit of length. Export the positions in mm, cm or m.")
    return unit


def without_placeholders(positions: Floats) -> Floats:
    """A point (the last axis) at the very origin, or lacking a coordinate, was not seen."""
    seen = np.asarray(np.isfinite(positions).all(axis=-1) & positions.any(axis=-1))
    if not seen.any():
        raise Refused("The file holds no positions: all are empty or zero. Check the recording, and export it again.")
    return np.where(seen[..., None], positions, np.nan)


def travel(positions: Floats) -> float:
    """How far one point (samples by axes) ranges, ignoring a few stray samples."""
    seen = positions[~np.isnan(positions[:, 0])]
    return float(np.linalg.norm(np.ptp(np.percentile(seen[:: len(seen) // 500 + 1], [2, 98], axis=0), axis=0)))


def not_standing(why: str) -> Refused:
    return Refused(f"This is not quiet standing: {why}, as in a walk. Upload a trial in which the person stands still.")


def as_filed(source: Source, time_s: Floats, positions: Floats, names: list[str], unit: str) -> Contents:
    """Every point, along the file's own axes."""
    values = positions.reshape(len(time_s), -1) * CM_PER.get(unit, 1.0)
    layout = Layout("as filed", (), in_shoe=False, points=tuple(names))
    trial = SwayTrial(time_s, values)
    return Contents((Recording(_label(source.path), layout, "cm" if unit else None, trial),))


def contents(source: Source, time_s: Floats, body_cm: Floats, layout: Layout, *notes: str) -> Contents:
    values = body_cm.reshape(len(time_s), -1)
    whole = values[~np.isnan(values).any(axis=1)]
    if len(whole) < 10 or len(whole) * np.median(np.diff(time_s)) < _SHORTEST_S:
        raise Refused("The trial has less than a second of complete positions. Record or export a longer one.")
    if time_s[-1] > 20 * len(time_s) * np.median(np.diff(time_s)):
        raise Refused("Time leaps by far more than the trial lasts. Check the time or frame column.")
    if not np.ptp(whole, axis=0).any():
        raise Refused("No position ever changes, so no sway was measured. Check the recording, and export it again.")
    return Contents((Recording(_label(source.path), layout, "cm", SwayTrial(time_s, values)),), notes=notes)
