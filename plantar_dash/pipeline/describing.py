"""A recording's catalogue line: its set, and what its quality allows."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Activity, Entry, Flag, Kind, Quality, Recording, RecordingSet, Signal
from plantar_dash.numerics import quality
from plantar_dash.numerics.episodes import detect_activity
from plantar_dash.numerics.footprints import separate_feet, with_regions
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.numerics.soles.segmentation import corrected_feet
from plantar_dash.numerics.soles.shape import doubt_about
from plantar_dash.numerics.standing.trial import trial_quality
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.readers import read_file
from plantar_dash.readers.batch import list_items
from plantar_dash.study import outcomes
from plantar_dash.study.store import Study

T = TypeVar("T")
_ACTIVITIES: dict[Kind, Activity] = {"steps": "walking"}
_EPISODES_ONLY = Preprocessing(fence_iqr=0.0, span=0.0)


def _thermogram_quality(entry: Entry, signal: Signal) -> Quality:
    try:
        feet = corrected_feet(signal.values.astype(float), entry)
    except Refused as refusal:
        return Quality(unusable=str(refusal))
    flags = []
    if doubt := doubt_about(feet):
        flags.append(Flag("doubtful outline (see Temperature, Outlines)", doubt))
    if len(feet) == 1 and not (entry.label.side or entry.seeds or entry.loops):
        words = f"Only one foot was found. By its shape it is the {feet[0].side}."
        flags.append(Flag(f"only a {feet[0].side} foot found (see Temperature, Outlines)", words))
    return Quality(tuple(flags))


def assess_quality(entry: Entry, signal: Signal, layout: Layout) -> Quality:
    if entry.kind == "thermogram":
        return _thermogram_quality(entry, signal)
    if entry.kind == "sway":
        return trial_quality(signal)
    if entry.kind != "pressure":
        return entry.quality
    foot, unusable = None, entry.cut_off
    try:
        layout = with_regions(signal, layout, entry.label.side, entry.marks)
        foot = preprocess(signal, layout, entry.set.activity, _EPISODES_ONLY, entry.marks)
    except Refused as refusal:
        unusable = unusable or str(refusal)
    return Quality(quality.flags(signal, layout, entry.marks, foot), unusable)


def describe(recording: Recording, path: str) -> list[tuple[Entry, Recording]]:
    """One line per foot; a plate holds a foot for each step on it."""
    described = []
    for foot, cut_off in separate_feet(recording):
        signal, layout = foot.signal, foot.layout
        in_shoe = layout.in_shoe and not foot.label.is_barefoot
        activity = detect_activity(signal) if foot.kind == "pressure" else _ACTIVITIES.get(foot.kind, "standing")
        kind = RecordingSet(layout.device, activity, in_shoe, foot.synthetic, tuple(layout.region_names))
        size = len(signal.time_s), float(signal.time_s[-1])
        entry = Entry(
            foot.label,
            kind,
            foot.unit,
            path,
            signal.digest(),
            "",
            *size,
            cut_off,
            kind=foot.kind,
            has_temperature=signal.temperature_c is not None,
        )
        described.append((replace(entry, quality=assess_quality(entry, signal, layout)), foot))
    return described


@dataclass(frozen=True)
class Unstored(Generic[T]):
    """What was measured of one recording in a file or, as text, why a recording or the whole file gave nothing."""

    path: str
    entry: Entry | None
    outcome: T | str


def measure_files(
    study: Study,
    files: Iterable[tuple[str, Path]],
    measure: Callable[[Entry, Signal, Layout], T],
    progress: Progress = silent,
) -> list[Unstored[T]]:
    """Read with the study's answers, and store nothing. Participant sheets among the files are passed over."""
    answers, found = outcomes.answers(study), list[Unstored[T]]()
    with ExitStack() as open_archives:
        loads = [(item.path, item.load) for item in list_items(files, open_archives) if item.load]
        for number, (path, load) in enumerate(loads):
            progress(number / len(loads), f"Reading file {number + 1:,} of {len(loads):,}")
            try:
                feet = [
                    one for whole in read_file(path, load(), answers)[1].recordings for one in describe(whole, path)
                ]
            except Refused as refusal:
                found.append(Unstored(path, None, str(refusal)))
                continue
            for entry, foot in feet:
                try:
                    found.append(Unstored(path, entry, measure(entry, foot.signal, foot.layout)))
                except Refused as refusal:
                    found.append(Unstored(path, entry, str(refusal)))
    return found
