"""The demo: an ordinary study, filled with the synthetic cohort through the ordinary import."""

import tempfile
from pathlib import Path

from plantar_dash.demo.files import write_cohort
from plantar_dash.study import references, results
from plantar_dash.study.store import Study
from plantar_dash.workflows import profiles
from plantar_dash.workflows.importing import import_files
from plantar_dash.workflows.opening import open_study
from plantar_dash.workflows.progress import Progress, part, silent

_READY = "demo-ready"


def open_demo(folder: Path, progress: Progress = silent) -> Study:
    """Filled on first use only, so whatever is uploaded to it or deleted from it stays that way."""
    study = open_study(folder, create=True)
    if not (study.folder / _READY).exists():
        progress(0, "Writing the synthetic cohort")
        with tempfile.TemporaryDirectory(dir=study.temporary) as staging:
            files = [(f"demo/{path.name}", path) for path in write_cohort(Path(staging), followed_up=3)]
            import_files(study, files, progress=part(progress, 0.2, 0.5))
        if not results.get(study, profiles.KIND):
            result_id = profiles.find_and_review(study, profiles.ProfileRequest(), part(progress, 0.5, 1))
            references.save(study, result_id, "Demo profiles")
        (study.folder / _READY).touch()
    return study
