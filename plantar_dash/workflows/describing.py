"""A recording's catalogue line: its set, and what its quality allows."""

from dataclasses import replace

from plantar_dash.analysis import quality
from plantar_dash.analysis.footprints import separate_feet, with_regions
from plantar_dash.analysis.profiles.episodes import detect_activity
from plantar_dash.analysis.profiles.preprocess import preprocess
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Quality, Recording, RecordingSet, Signal

_EPISODES_ONLY = Preprocessing(fence_iqr=0.0, span=0.0)


def assess_quality(entry: Entry, signal: Signal, layout: Layout) -> Quality:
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
        kind = RecordingSet(layout.device, detect_activity(signal), in_shoe, foot.synthetic, tuple(layout.region_names))
        size = len(signal.time_s), float(signal.time_s[-1])
        entry = Entry(foot.label, kind, foot.unit, path, signal.digest(), "", *size, cut_off)
        described.append((replace(entry, quality=assess_quality(entry, signal, layout)), foot))
    return described
