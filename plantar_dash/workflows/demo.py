"""The demo: an ordinary study, filled with the synthetic cohort through the ordinary import."""

import tempfile
from contextlib import suppress
from pathlib import Path

from plantar_dash.demo.files import write_cohort, write_companions
from plantar_dash.model.errors import Refused
from plantar_dash.study import references, results
from plantar_dash.study.store import Study
from plantar_dash.workflows import gait, profiles, sensors, sway, thermal, warming
from plantar_dash.workflows.importing import import_files
from plantar_dash.workflows.opening import open_study
from plantar_dash.workflows.progress import Progress, part, silent

# A demo made before the cohort gained something lacks this file, and is filled up.
_READY = "demo-ready-2"


def open_demo(folder: Path, progress: Progress = silent) -> Study:
    """Filled on first use only, so whatever is uploaded to it or deleted from it stays that way."""
    study = open_study(folder, create=True)
    if not (study.folder / _READY).exists():
        progress(0, "Writing the synthetic cohort")
        with tempfile.TemporaryDirectory(dir=study.temporary) as staging:
            paths = [*write_cohort(Path(staging), followed_up=3, temperatures=True), *write_companions(Path(staging))]
            files = [(f"demo/{path.relative_to(staging).as_posix()}", path) for path in paths]
            import_files(study, files, progress=part(progress, 0.2, 0.5))
        if not results.get(study, profiles.KIND):
            result_id = profiles.find_and_review(study, profiles.ProfileRequest(), part(progress, 0.5, 0.7))
            references.save(study, result_id, "Demo profiles")
        sensors.reduce_sensors(study, sensors.SensorRequest(), part(progress, 0.7, 0.75))
        gait.find_gait_models(study, gait.GaitRequest(), part(progress, 0.75, 0.8))
        thermal.analyse_thermograms(study, thermal.ThermalRequest(), part(progress, 0.8, 0.9))
        with suppress(Refused):  # The recordings of an earlier demo have no temperatures.
            warming.measure_warming(study, warming.WarmingRequest(), part(progress, 0.9, 0.95))
        sway.cluster_sway(study, sway.SwayRequest(), part(progress, 0.95, 1))
        (study.folder / _READY).touch()
    return study
