"""The state of background jobs. It lives in the study, so that it outlasts a reload or a crash."""

import os
import time
from dataclasses import dataclass, replace
from typing import Any, Literal

import psutil

from plantar_dash.model.actor import ACTOR, COMMAND_LINE, Actor
from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.study.store import Study

State = Literal["waiting", "running", "done", "failed", "cancelled"]
_START_WITHIN_S = 300  # A spawned process loads its libraries first, which can take over a minute on a busy computer.
_KEPT = 200
_STOPPED = "The work stopped before it finished. Run it again."
_ACTIVE = "json_extract(data, '$.state') IN ('waiting', 'running')"


@dataclass(frozen=True)
class Job:
    """`request` is JSON. `process` is a process id with its start time, since ids are reused.

    Until its process comes, a job lives only as long as the server that it was `added_by`.
    """

    kind: str
    request: str
    created_s: float
    state: State = "waiting"
    share: float = 0.0
    message: str = "Starting"
    process: tuple[int, float] | None = None
    result: int | None = None
    id: int = 0
    actor: Actor = COMMAND_LINE
    added_by: tuple[int, float] | None = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


def this_process() -> tuple[int, float]:
    return os.getpid(), psutil.Process().create_time()


def _is_alive(job: Job) -> bool:
    keeper = job.process or job.added_by
    if not keeper or (not job.process and time.time() - job.created_s >= _START_WITHIN_S):
        return False
    try:
        process = psutil.Process(keeper[0])
        return bool(abs(process.create_time() - keeper[1]) < 5 and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


def add(study: Study, kind: str, request: Any) -> int:
    """A request that the actor is already waiting for, as after a double click, gets the job that it has."""
    job = Job(kind, to_json(request), time.time(), actor=ACTOR.get(), added_by=this_process())
    with study.transaction():
        for other in active(study):
            if (other.kind, other.request, other.actor.owner) == (kind, job.request, job.actor.owner):
                return other.id
        job_id = study.write("INSERT INTO jobs VALUES (NULL, ?, ?)", kind, to_json(job))
        study.write(f"DELETE FROM jobs WHERE id <= ? AND NOT {_ACTIVE}", job_id - _KEPT)
    return job_id


def _read(study: Study, job_id: int) -> Job | None:
    rows = study.rows("SELECT data FROM jobs WHERE id = ?", job_id)
    return replace(from_json(rows[0][0], Job), id=job_id) if rows else None


def get(study: Study, job_id: int) -> Job | None:
    """A job whose process has died is failed from here on."""
    job = _read(study, job_id)
    if job and job.active and not _is_alive(job):
        update(study, job_id, state="failed", message=_STOPPED)
        return _read(study, job_id)
    return job


def latest(study: Study, kind: str) -> Job | None:
    """The actor's own."""
    ids = study.rows("SELECT id FROM jobs WHERE kind = ? ORDER BY id DESC", kind)
    return next(filter(None, (own(study, job_id) for (job_id,) in ids)), None)


def own(study: Study, job_id: int | None) -> Job | None:
    job = get(study, job_id) if job_id else None
    return job if job and job.actor.owner == ACTOR.get().owner else None


def update(study: Study, job_id: int, **changes: Any) -> bool:
    """False, with nothing changed, if the job has ended or been cancelled."""
    with study.transaction():
        job = _read(study, job_id)
        if job is None or not job.active:
            return False
        study.write("UPDATE jobs SET data = ? WHERE id = ?", to_json(replace(job, **changes)), job_id)
    return True


def active(study: Study) -> list[Job]:
    """Oldest first."""
    found = (get(study, job_id) for (job_id,) in study.rows(f"SELECT id FROM jobs WHERE {_ACTIVE} ORDER BY id"))
    return [job for job in found if job and job.active]


def forget_finished(study: Study) -> None:
    """A job's request and message may name anybody. Only a failed upload stays, so that it can be run again."""
    failed_upload = "kind = 'import' AND json_extract(data, '$.state') = 'failed'"
    study.write(f"DELETE FROM jobs WHERE NOT ({failed_upload})")
    study.write("UPDATE jobs SET data = json_set(data, '$.message', ?)", _STOPPED)
