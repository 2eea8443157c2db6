"""A stored recording's sole: its sensors' geometry, and the regions that it shares with the foot's other recordings."""

from dataclasses import replace

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.pedar import areas_cm2, mean_area_cm2
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.model.regions import Sole
from plantar_dash.numerics.regions import Division, divide
from plantar_dash.readers import open_source
from plantar_dash.readers.vendors import moticon, pedar
from plantar_dash.study import recordings, stored_files
from plantar_dash.study.store import Study

_SIZE_READERS = {pedar.DEVICE: pedar.size_of, moticon.DEVICE: moticon.size_of}


def mask_source(study: Study, entry: Entry) -> Entry:
    """The recording that this one's regions are drawn on and corrected at, which may be itself."""
    return recordings.mask_sources(study, [entry]).get(entry.id, entry)


def _division_of_source(study: Study, source: Entry) -> Division | None:
    """None if its samples are lost, which must not cost the foot its other recordings."""
    known: dict[Entry, Division] = study.until_changed("divisions", dict)
    if (division := known.get(source)) is None:
        try:
            signal = recordings.signal(study, source.id)
        except Refused:
            return None
        division = divide(signal, recordings.layout(study, source.layout_key), source.label.side, source.marks)
        known.clear()  # A foot's recordings are read one after the other.
        known[source] = division
    return division


def division_of(study: Study, entry: Entry, signal: Signal, layout: Layout, source: Entry | None = None) -> Division:
    """`source` stands in for the stored `mask_source`, to show limits that are not saved yet."""
    if source is None:
        source = mask_source(study, entry) if layout.is_dense else entry
    if source.id == entry.id:
        return divide(signal, layout, entry.label.side, source.marks)
    return divide(signal, layout, entry.label.side, entry.marks, like=_division_of_source(study, source))


def _with_size(study: Study, entry: Entry, layout: Layout) -> Layout:
    """Studies of formats 1 and 2 did not keep the insole's size, but they kept its mean area or its file."""
    if layout.size is not None or not layout.is_dense or layout.device not in _SIZE_READERS:
        return layout
    for size in areas_cm2():
        if layout.device == pedar.DEVICE and layout.sensor_cm2 == mean_area_cm2(size):
            return replace(layout, size=size)
    original = stored_files.original(study, recordings.files_of_recordings(study)[entry.id])
    return replace(layout, size=_SIZE_READERS[layout.device](open_source(entry.path, original)))


def sole_of(study: Study, entry: Entry, signal: Signal) -> Sole:
    """`signal` is the whole recording."""
    layout = _with_size(study, entry, recordings.layout(study, entry.layout_key))
    return division_of(study, entry, signal, layout).sole()
