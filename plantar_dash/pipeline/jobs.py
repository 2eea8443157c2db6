"""Running a piece of work as a job whose progress, result and cancellation go through the study."""

import time
from collections.abc import Callable, Mapping
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import from_json
from plantar_dash.model.machine import THREADS
from plantar_dash.model.wording import count
from plantar_dash.pipeline.opening import join_study
from plantar_dash.pipeline.progress import Cancelled, Progress, words_for
from plantar_dash.study import jobs
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Task:
    """A kind of job. `work` may return a stored result's id, and `clear_up` follows once the job is marked as done."""

    request_type: type[Any]
    work: Callable[[Study, Any, Progress], int | None]
    clear_up: Callable[[Study, Any], None] | None = None


# Two at least, so that one long analysis does not hold up everybody else.
MOST_RUNNING = max(2, THREADS // 2)
_REPORT_EVERY_S = 0.15
_QUEUE_POLL_S = 0.05


def rebuilding(analysis_name: str) -> str:
    """The kind of job that rebuilds what was saved of this analysis."""
    return f"rebuild-{analysis_name}"


def cancel(study: Study, job_id: int) -> None:
    """The job stops at its next report of progress, between two whole steps."""
    jobs.update(study, job_id, state="cancelled", message="Cancelled.")


def _ahead_of(study: Study, job_id: int) -> int:
    """A job whose process has not come yet holds no place."""
    others = (job for job in jobs.active(study) if job.process and job.id != job_id)
    return sum(job.state == "running" or job.id < job_id for job in others)


def _await_turn(study: Study, job_id: int, progress: Progress) -> None:
    while True:
        if (ahead := _ahead_of(study, job_id)) < MOST_RUNNING:
            with study.transaction():  # Asked again under the lock, so that two cannot take one place.
                if _ahead_of(study, job_id) < MOST_RUNNING:
                    if not jobs.update(study, job_id, state="running", message="Starting"):
                        raise Cancelled
                    return
        progress(0, f"Waiting for its turn, behind {count(ahead, 'other job')}")
        time.sleep(_QUEUE_POLL_S)


def _run(study: Study, job: jobs.Job, task: Task) -> None:
    reported_s = 0.0
    reported = (job.share, job.message)

    def progress(share: float, message: str) -> None:
        nonlocal reported_s, reported
        if share >= 1 or time.monotonic() - reported_s >= _REPORT_EVERY_S:
            if (share, message) != reported:  # Reading takes no lock, so a job that only waits disturbs nobody.
                jobs.update(study, job.id, share=share, message=message)
            reported_s = time.monotonic()
            reported = (share, message)
            if not ((current := jobs.get(study, job.id)) and current.active):
                raise Cancelled

    ACTOR.set(job.actor)
    try:
        request: Any = from_json(job.request, task.request_type)
        _await_turn(study, job.id, progress)
        result = task.work(study, request, progress)
        jobs.update(study, job.id, state="done", share=1.0, message="Done", result=result)
        if task.clear_up:
            task.clear_up(study, request)
    except Cancelled:
        pass
    except Exception as error:
        jobs.update(study, job.id, state="failed", message=words_for(error))


def run_job(folder: str, job_id: int, tasks: Mapping[str, Task]) -> None:
    study = join_study(Path(folder))
    with study.transaction():
        job = jobs.get(study, job_id)
        if job is None or job.process or not jobs.update(study, job_id, process=jobs.this_process()):
            return
    copy_context().run(_run, study, job, tasks[job.kind])
