"""A recording's catalogue line: its set, and what its quality allows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from plantar_dash.model.bouts import LEAST_STANDING_S, LEAST_STEPS
from plantar_dash.model.content import Content
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import (
    BLANK,
    Entry,
    Flag,
    Quality,
    Recording,
    RecordingSet,
    Samples,
    Signal,
    StepTable,
    SwayTrial,
    Thermogram,
)
from plantar_dash.numerics import quality
from plantar_dash.numerics.bouts import with_bouts
from plantar_dash.numerics.footprints import separate_feet
from plantar_dash.numerics.parts import split
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.numerics.regions import with_regions
from plantar_dash.numerics.sensor_use import sensor_use
from plantar_dash.numerics.soles.segmentation import corrected_feet
from plantar_dash.numerics.soles.shape import doubt_about
from plantar_dash.numerics.standing.trial import trial_quality
from plantar_dash.numerics.walking import Span, total_load, walks
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.readers import read_file
from plantar_dash.readers.batch import list_items
from plantar_dash.study import outcomes, recordings
from plantar_dash.study.samples import Lost
from plantar_dash.study.store import Study

T = TypeVar("T")
_EPISODES_ONLY = Preprocessing(fence_iqr=0.0, span=0.0)
_TOO_LITTLE = f"It has under {LEAST_STEPS} steps and under {LEAST_STANDING_S:g} s of standing."


def _thermogram_quality(entry: Entry, image: Thermogram) -> Quality:
    try:
        feet = corrected_feet(image.temperature_c.astype(float), entry)
    except Refused as refusal:
        return Quality(unusable=str(refusal))
    flags = []
    if doubt := doubt_about(feet):
        flags.append(Flag("doubtful outline (see Temperature, Outlines)", doubt))
    if len(feet) == 1 and not (entry.label.side or entry.seeds or entry.loops):
        words = f"Only one foot was found. By its shape it is the {feet[0].side}."
        flags.append(Flag(f"only a {feet[0].side} foot found (see Temperature, Outlines)", words))
    return Quality(tuple(flags))


def _pressure_quality(entry: Entry, signal: Signal, layout: Layout) -> Quality:
    foot = None
    unusable = entry.cut_off
    try:
        layout = with_regions(signal, layout, entry.label.side, entry.marks)
        foot = preprocess(with_bouts(signal, entry), layout, entry.set.activity, _EPISODES_ONLY, entry.marks)
    except Refused as refusal:
        unusable = unusable or str(refusal)
    flags = quality.flags(signal, layout, entry, foot)
    return Quality(flags, unusable, sensor_use(signal, layout, entry))


def assess_quality(entry: Entry, samples: Samples, layout: Layout) -> Quality:
    match samples:
        case Signal():
            return _pressure_quality(entry, samples, layout)
        case Thermogram():
            return _thermogram_quality(entry, samples)
        case SwayTrial():
            return trial_quality(samples)
        case _:
            return entry.quality


def are_both_feet(one: Entry, other: Entry) -> bool:
    """Whether two recordings of one file are the left and right insole of one trial."""
    first = one.imported_as or one.label
    second = other.imported_as or other.label
    same_trial = first.slot[:-1] == second.slot[:-1] and {first.side, second.side} == {"left", "right"}
    return same_trial and one.kind == other.kind == "pressure"


def assessed(entry: Entry, samples: Samples, layout: Layout, walks_of_other_foot: Sequence[Span] = ()) -> Entry:
    """With all that follows from its samples and corrections: its bouts, its parts and its quality."""
    if not isinstance(samples, Signal):
        return replace(entry, quality=assess_quality(entry, samples, layout))
    if entry.is_blank:
        return entry
    found = split(samples, entry, walks_of_other_foot)
    main_set = replace(entry.set, activity=found.activities[0])
    entry = replace(entry, set=main_set, bouts=found.bouts, activities=found.activities)
    judged = assess_quality(entry, samples, layout)
    if not found.is_long_enough and not judged.unusable:
        judged = replace(judged, unusable=_TOO_LITTLE)
    return replace(entry, quality=judged)


def _entry_of(foot: Recording, path: str, cut_off: str | None) -> Entry:
    samples = foot.samples
    recording_set = RecordingSet(
        device=foot.layout.device,
        activity="walking" if isinstance(samples, StepTable) else "standing",
        in_shoe=foot.layout.in_shoe and not foot.label.is_barefoot,
        synthetic=foot.synthetic,
        regions=tuple(foot.layout.region_names),
    )
    row_axis = samples.row_axis()
    return Entry(
        label=foot.label,
        set=recording_set,
        unit=foot.unit,
        path=path,
        digest=samples.digest(),
        layout_key="",
        samples=len(row_axis),
        duration_s=float(row_axis[-1]),
        cut_off=cut_off,
        kind=samples.kind,
        has_temperature=isinstance(samples, Signal) and samples.temperature_c is not None,
    )


def describe_all(in_file: Iterable[Recording], path: str) -> list[tuple[Entry, Recording]]:
    """One line per foot; a plate holds a foot for each step on it."""
    feet = [(_entry_of(foot, path, cut_off), foot) for whole in in_file for foot, cut_off in separate_feet(whole)]
    by_trial = defaultdict(list)
    for entry, foot in feet:
        by_trial[entry.label.slot[:-1]].append((entry, foot))
    described = []
    for entry, foot in feet:
        others = [other for line, other in by_trial[entry.label.slot[:-1]] if are_both_feet(entry, line)]
        others_walks = walks(total_load(others[0].signal)) if others else []
        described.append((assessed(entry, foot.samples, foot.layout, others_walks), foot))
    return described


def describe_blank(foot: Recording, other_foot: Entry) -> Entry:
    """An insole that measured nothing is filed beside the other foot, so that their walk is known to lack a side."""
    label = replace(other_foot.label, side=foot.label.side, side_detected=False)
    imported_as = other_foot.imported_as and replace(other_foot.imported_as, side=foot.label.side)
    entry = _entry_of(foot, other_foot.path, None)
    return replace(entry, label=label, imported_as=imported_as, set=other_foot.set, quality=Quality(unusable=BLANK))


def describe(recording: Recording, path: str) -> list[tuple[Entry, Recording]]:
    return describe_all([recording], path)


def reassess(study: Study, entry: Entry) -> None:
    """Work out a stored recording's bouts, parts and quality anew."""
    samples = recordings.samples_of(study, entry.id)
    others_walks = []
    for other in recordings.of_same_file(study, entry.id):
        if are_both_feet(entry, other):
            with suppress(Lost):
                others_walks = walks(total_load(recordings.signal(study, other.id)))
    layout = recordings.layout(study, entry.layout_key)
    recordings.set_assessment(study, assessed(entry, samples, layout, others_walks))


@dataclass(frozen=True)
class Unstored(Generic[T]):
    """What was measured of one recording in a file. There is no `entry` if the whole file could not be read."""

    path: str
    entry: Entry | None
    outcome: T | Unavailable


def _measure_file(
    path: str, load: Callable[[], Content], answers: Mapping[str, str], measure: Callable[[Entry, Samples, Layout], T]
) -> list[Unstored[T]]:
    try:
        _, contents = read_file(path, load(), answers)
        feet = describe_all(contents.recordings, path)
    except Refused as refusal:
        return [Unstored(path, entry=None, outcome=Unavailable(str(refusal)))]
    found: list[Unstored[T]] = []
    for entry, foot in feet:
        outcome: T | Unavailable
        samples = with_bouts(foot.samples, entry) if isinstance(foot.samples, Signal) else foot.samples
        try:
            outcome = measure(entry, samples, foot.layout)
        except Refused as refusal:
            outcome = Unavailable(str(refusal))
        found.append(Unstored(path, entry, outcome))
    return found


def measure_files(
    study: Study,
    files: Iterable[tuple[str, Path]],
    measure: Callable[[Entry, Samples, Layout], T],
    progress: Progress = silent,
) -> list[Unstored[T]]:
    """Read with the study's answers, and store nothing. Participant sheets among the files are passed over."""
    answers = outcomes.answers(study)
    found: list[Unstored[T]] = []
    with ExitStack() as open_archives:
        loads = [(item.path, item.load) for item in list_items(files, open_archives) if item.load]
        for number, (path, load) in enumerate(loads):
            progress(number / len(loads), f"Reading file {number + 1:,} of {len(loads):,}")
            found += _measure_file(path, load, answers, measure)
    return found
