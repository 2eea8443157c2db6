"""Opening a study for work."""

from pathlib import Path

from plantar_dash.study import erasure
from plantar_dash.study.store import Study


def open_study(folder: Path, *, create: bool = False) -> Study:
    """Migrated to the current format, and with any erasure that a crash interrupted brought to its end."""
    study = Study(folder, create=create)
    erasure.purge(study)
    return study
