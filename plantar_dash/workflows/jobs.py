"""Running a workflow as a job whose progress, result and cancellation go through the study."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plantar_dash.model.arrays import from_json
from plantar_dash.model.errors import Refused
from plantar_dash.study import jobs
from plantar_dash.study.store import Study
from plantar_dash.workflows import (
    comparisons,
    gait,
    preprocessing,
    profiles,
    references,
    sensors,
    sway,
    thermal,
    uploads,
    warming,
)
from plantar_dash.workflows.progress import Progress, report_fault

REBUILD = "rebuild"
OPEN = "open"  # Profiles that are shown as soon as they are found.
# Per kind: the request's type, and the workflow, which may return a stored result's id.
WORKFLOWS: dict[str, tuple[type, Callable[[Study, Any, Progress], int | None]]] = {
    "import": (uploads.ImportRequest, uploads.run_import),
    "preprocessing": (preprocessing.PreprocessingRequest, preprocessing.run_preprocessing),
    profiles.KIND: (profiles.ProfileRequest, profiles.find_and_review),
    OPEN: (profiles.ProfileRequest, profiles.find_and_review),
    REBUILD: (str, references.rebuild),
    gait.KIND: (gait.GaitRequest, gait.find_gait_models),
    thermal.KIND: (thermal.ThermalRequest, thermal.analyse_thermograms),
    warming.KIND: (warming.WarmingRequest, warming.measure_warming),
    sway.KIND: (sway.SwayRequest, sway.cluster_sway),
    sensors.KIND: (sensors.SensorRequest, sensors.reduce_sensors),
    comparisons.METHODS: (profiles.ProfileRequest, comparisons.compare_methods),
    comparisons.GROUPS: (profiles.ProfileRequest, comparisons.compare_groups),
}
_REPORT_EVERY_S = 0.15


class _Cancelled(BaseException):
    """Not an Exception, so that no handler for a bad file can swallow it."""


def cancel(study: Study, job_id: int) -> None:
    """The job stops at its next report of progress, between two whole steps."""
    jobs.update(study, job_id, state="cancelled", message="Cancelled.")


def run_job(folder: str, job_id: int) -> None:
    study = Study(Path(folder))
    reported_s = 0.0
    with study.transaction():
        job = jobs.get(study, job_id)
        if job is None or job.state != "waiting":
            return
        jobs.update(study, job_id, state="running", process=jobs.this_process())

    def progress(share: float, message: str) -> None:
        nonlocal reported_s
        if share >= 1 or time.monotonic() - reported_s >= _REPORT_EVERY_S:
            reported_s = time.monotonic()
            if not jobs.update(study, job_id, share=share, message=message):
                raise _Cancelled

    request_type, workflow = WORKFLOWS[job.kind]
    try:
        result = workflow(study, from_json(job.request, request_type), progress)
        jobs.update(study, job_id, state="done", share=1.0, message="Done", result=result)
    except _Cancelled:
        pass
    except Refused as refusal:
        jobs.update(study, job_id, state="failed", message=str(refusal))
    except Exception as error:
        jobs.update(study, job_id, state="failed", message=report_fault(error))
