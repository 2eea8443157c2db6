"""Preprocessing one stored recording."""

from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.numerics.bouts import with_bouts
from plantar_dash.numerics.preprocess import Prepared, part_traces, preprocess_traces
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.numerics.regions import with_regions
from plantar_dash.pipeline.soles import division_of
from plantar_dash.study import recordings
from plantar_dash.study.store import Study


def signal_and_regions(study: Study, entry: Entry, layout: Layout | None = None) -> tuple[Signal, Layout]:
    """The whole recording, with each sample's phase as its bouts have it."""
    signal = with_bouts(recordings.signal(study, entry.id), entry)
    layout = layout or recordings.layout(study, entry.layout_key)
    if not layout.is_dense:
        return signal, with_regions(signal, layout, entry.label.side, entry.marks)
    return signal, division_of(study, entry, signal, layout).for_profiles()


def prepare(study: Study, entry: Entry, settings: Preprocessing, layout: Layout | None = None) -> Prepared:
    """In two steps, so that a long recording's samples are gone before its stages are made."""
    traces = part_traces(*signal_and_regions(study, entry, layout), entry.set.activity, settings, entry.marks)
    return preprocess_traces(traces, settings)
