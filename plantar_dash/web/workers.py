"""The processes that run jobs, and the one Dash background callback that starts them."""

import gc
import os
import sqlite3
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import diskcache
import multiprocess
import psutil
from dash import (
    Dash,
    DiskcacheManager,
    Input,
    Output,
)

from plantar_dash import analyses
from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.measures import measuring
from plantar_dash.analyses.profiles import features
from plantar_dash.contract import AnyAnalysis
from plantar_dash.model.recording import RecordingSet
from plantar_dash.pipeline import running, uploads
from plantar_dash.pipeline.jobs import Task, rebuilding, run_job
from plantar_dash.pipeline.progress import Cancelled, Progress, part
from plantar_dash.study import disk, outcomes
from plantar_dash.study.store import Study
from plantar_dash.ui import roles

_LOCK_WAIT_S = 30
_NICENESS = 5


def _tasks_of(analysis: AnyAnalysis) -> dict[str, Task]:
    return {
        analysis.name: Task(
            analysis.request_type, lambda study, asked, progress: running.run(study, analysis, asked, progress)
        ),
        rebuilding(analysis.name): Task(
            str, lambda study, name, progress: running.rebuild(study, analysis, name, progress)
        ),
    }


def _import_and_check(study: Study, request: uploads.ImportRequest, progress: Progress) -> None:
    before = outcomes.latest_id(study)
    uploads.run_import(study, request, part(progress, 0, 0.9))
    with suppress(Cancelled):  # The files are in, so their upload must still be cleared away.
        attention.refresh_since(study, before, part(progress, 0.9, 1))


TASKS = {
    "import": Task(uploads.ImportRequest, _import_and_check, uploads.clear_up),
    attention.JOB: Task(str, lambda study, _whom, progress: attention.refresh(study, progress)),
    "preprocessing": Task(features.PreprocessingRequest, features.run_preprocessing),
    measuring.JOB: Task(RecordingSet, measuring.measure_set),
    **{kind: task for analysis in analyses.by_name().values() for kind, task in _tasks_of(analysis).items()},
}


def _let_pages_come_first() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


@roles.viewer
def _run(job_id: int, *, folder: str) -> int:
    _let_pages_come_first()
    run_job(folder, job_id, TASKS)
    return job_id


def _open_when_free(folder: Path) -> diskcache.Cache:
    """diskcache does not wait for a lock while it opens, and with a rollback journal any writer holds one."""
    give_up_s = time.monotonic() + _LOCK_WAIT_S
    while True:
        try:
            return _open_cache(folder)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_s:
                raise
        time.sleep(0.01)


def _in_new_process(cache_folder: Path, callback: Any, *arguments: Any, **options: Any) -> None:
    cache = _open_when_free(cache_folder)
    DiskcacheManager(cache).make_job_fn(callback, progress=False)(*arguments, **options)


def _open_cache(folder: Path) -> diskcache.Cache:
    return diskcache.Cache(
        folder,
        disk=diskcache.JSONDisk,
        sqlite_journal_mode="delete",  # As for the catalogue: a write-ahead log is unsafe on a network drive.
        # It holds a few numbers, and every thread would otherwise map and cache the whole file.
        sqlite_mmap_size=0,
        sqlite_cache_size=16,
    )


def _job_cache(study: Study) -> diskcache.Cache:
    """Jobs keep their state in the catalogue, so a damaged cache is simply made anew."""
    with suppress(sqlite3.DatabaseError):
        return _open_cache(study.job_cache)
    gc.collect()  # Nothing else closes a cache that failed to open, and Windows cannot delete an open file.
    disk.delete_folder(study.job_cache)
    study.job_cache.mkdir(0o700)
    return _open_cache(study.job_cache)


class JobManager(DiskcacheManager):
    def __init__(self, study: Study) -> None:
        self._folder = str(study.folder)
        self._starting = threading.Lock()
        super().__init__(_job_cache(study))

    def make_job_fn(self, fn: Any, progress: Any, key: Any = None) -> Any:
        """Functions travel by name. Dash would send a closure's bytecode, which dill fails at on a new Python."""
        return partial(_in_new_process, Path(self.handle.directory), partial(fn, folder=self._folder))

    def call_job_fn(self, key: Any, job_fn: Any, args: Any, context: Any) -> Any:
        with self._starting:  # A start also reaps ended jobs, which two threads must not do at once.
            return super().call_job_fn(key, job_fn, args, context)

    def terminate_job(self, job: Any) -> None:
        """Dash would kill a job when the same tab starts another. Ours end by themselves, or by `cancel`."""

    def job_running(self, job: Any) -> bool:
        try:
            return bool(super().job_running(job))
        except psutil.NoSuchProcess:  # It ended between Dash's two looks.
            return False


def start_workers() -> None:
    """Never plain fork, which hangs after threads. A fork server has none, and loads the libraries only once."""
    if sys.platform == "linux":
        from multiprocess import forkserver

        multiprocess.set_start_method("forkserver", force=True)
        multiprocess.set_forkserver_preload(["plantar_dash.web.warm"])
        forkserver.ensure_running()
    else:
        multiprocess.set_start_method("spawn", force=True)


def register(app: Dash) -> None:
    app.callback(
        Output("job-launched", "data"), Input("job-to-launch", "data"), background=True, prevent_initial_call=True
    )(_run)
