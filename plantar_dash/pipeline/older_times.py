"""Times of day for walks that an earlier release stored without them."""

from collections import defaultdict
from contextlib import suppress

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, Label
from plantar_dash.study import samples
from plantar_dash.study.store import Study
from plantar_dash.study.untimed import set_time, untimed


def _labels_by_digest(study: Study, entry: Entry) -> dict[str, Label]:
    """Of all feet in the recording's original."""
    # These load slowly, and a study needs them here only once.
    from plantar_dash.numerics.footprints import separate_feet
    from plantar_dash.readers import read_file

    if imported := samples.as_imported(study, entry):
        with suppress(Refused):
            _, contents = read_file(entry.path, *imported)
            feet = [foot for whole in contents.recordings for foot, _ in separate_feet(whole)]
            return {foot.samples.digest(): foot.label for foot in feet}
    return {}


def read_older_times(study: Study) -> None:
    """From the originals, and only where a person has several recordings of one day to put in order."""
    by_file = defaultdict(list)
    for sha256, entry in untimed(study):
        by_file[sha256].append(entry)
    for entries in by_file.values():
        labels = _labels_by_digest(study, entries[0])
        with study.transaction():
            for entry in entries:
                label = labels.get(entry.digest)
                set_time(study, entry.id, label.time if label and label.date == entry.label.date else None)
