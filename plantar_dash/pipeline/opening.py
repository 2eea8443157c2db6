"""Opening a study for work."""

import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from plantar_dash.model.content import Content
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Samples
from plantar_dash.pipeline.older_times import read_older_times
from plantar_dash.study import erasure, recordings, stored_files
from plantar_dash.study.store import Study

_SPLIT_PER_COMMIT = 20


def read_signals(path: str, data: Content, answers: Mapping[str, str]) -> list[Samples]:
    """All that a study may have stored from this file."""
    # These load slowly, and only a damaged study needs them here.
    from plantar_dash.numerics.footprints import separate_feet
    from plantar_dash.readers import open_source, read_with_any_answers
    from plantar_dash.readers.thermal import uncorrected

    signals = []
    with suppress(Refused):
        contents = read_with_any_answers(path, data, answers)
        signals += [foot.samples for whole in contents.recordings for foot, _ in separate_feet(whole)]
    with suppress(Refused):
        signals += uncorrected.samples_in(open_source(path, data))
    return signals


def split_older_recordings(study: Study) -> None:
    """Those that an earlier release stored get their bouts from their stored samples, under staff's corrections."""
    waiting = recordings.without_bouts(study)
    if not waiting:
        return
    from plantar_dash.pipeline.describing import reassess  # It loads slowly, and a study needs it here only once.

    for first in range(0, len(waiting), _SPLIT_PER_COMMIT):
        with study.transaction():
            for listed in waiting[first : first + _SPLIT_PER_COMMIT]:
                # Another process may have corrected or erased it meanwhile.
                entry = recordings.entry(study, listed.id)
                if entry and not entry.bouts:
                    with suppress(Refused):  # One that is lost is split once it has been imported again.
                        reassess(study, entry)


def open_as_found(folder: Path) -> Study:
    """For a backup, which must not depend on writing to the study: in whatever format it has."""
    return Study(folder, as_found=True, read_signals=read_signals)


def join_study(folder: Path) -> Study:
    """For a job's process. Its server has cleared up already."""
    return Study(folder, read_signals=read_signals)


def open_study(folder: Path, *, create: bool = False) -> Study:
    """Migrated to the current format, and with any erasure or import that a crash interrupted cleared up."""
    study = Study(folder, create=create, read_signals=read_signals)
    erasure.purge(study)
    with suppress(OSError, sqlite3.OperationalError):  # A full or read-only study can still be read.
        stored_files.delete_released_files(study)
        read_older_times(study)
        split_older_recordings(study)
    return study
