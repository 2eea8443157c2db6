"""The demo: an ordinary study, filled with the synthetic cohort through the ordinary import."""

import tempfile
from contextlib import suppress
from pathlib import Path

from plantar_dash import analyses
from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.analyses.profiles.analysis import GROUPS, METHODS, PROFILES
from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.demo.files import write_cohort, write_companions
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import running
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.progress import Progress, part, silent
from plantar_dash.study import results
from plantar_dash.study.store import Study
from plantar_dash.web import demo_clinic

# A demo made before the cohort gained something lacks this file, and is filled up.
_READY = "demo-ready-2"
_IN_USE_AS = {PROFILES.name: "Demo profiles", GAIT.name: "Demo gait models", THERMAL.name: "Demo temperature model"}


def _run_every_analysis(study: Study, progress: Progress) -> None:
    """Each with its defaults. The comparisons of methods and of groups are left for the user to run."""
    shown = [analysis for analysis in analyses.by_name().values() if analysis not in (METHODS, GROUPS)]
    for number, analysis in enumerate(shown):
        if analysis is PROFILES and results.listed(study, PROFILES.name):
            continue
        with suppress(Refused):  # The recordings of an earlier demo may lack what it needs.
            own_share = part(progress, number / len(shown), (number + 1) / len(shown))
            result_id = running.run(study, analysis, analysis.request_type(), own_share)
            if analysis.name in _IN_USE_AS:
                running.save(study, analysis, result_id, _IN_USE_AS[analysis.name])


def is_demo(study: Study) -> bool:
    return (study.folder / _READY).exists()


def open_demo(folder: Path, progress: Progress = silent) -> Study:
    """Filled on first use only, so whatever is uploaded to it or deleted from it stays that way."""
    study = open_study(folder, create=True)
    if not is_demo(study):
        progress(0, "Writing the synthetic cohort")
        # A file that a virus scanner still holds is deleted later, as abandoned.
        with tempfile.TemporaryDirectory(dir=study.temporary, ignore_cleanup_errors=True) as staging:
            paths = write_cohort(Path(staging), followed_up=3, temperatures=True)
            paths += write_companions(Path(staging), some_return=True)
            names = {path: path.relative_to(staging).as_posix() for path in paths}
            files = [(f"demo/{name}", path) for path, name in names.items() if name not in demo_clinic.WALKS]
            import_files(study, files, progress=part(progress, 0.2, 0.5))
            demo_clinic.add_fittings(study, Path(staging))
        demo_clinic.add_records(study)
        _run_every_analysis(study, part(progress, 0.5, 1))
        attention.refresh(study)
        (study.folder / _READY).touch()
    return study
