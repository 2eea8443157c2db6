"""The one job runner: a Dash background callback that starts jobs, and a panel that follows them in the study."""

import os
import shutil
import sqlite3
import sys
import threading
from functools import partial
from pathlib import Path
from typing import Any

import dash_bootstrap_components as dbc
import diskcache
import msgspec
import multiprocess
import psutil
from dash import (
    ALL,
    MATCH,
    Dash,
    DiskcacheManager,
    Input,
    Output,
    State,
    ctx,
    dcc,
    html,
    no_update,
    set_props,
)

from plantar_dash.study import jobs
from plantar_dash.study.store import Study
from plantar_dash.web import roles
from plantar_dash.web.components import ui
from plantar_dash.workflows.jobs import cancel, run_job

_POLL_MS = 150
_NICENESS = 5  # Pages come before jobs.


@roles.viewer
def _run(job_id: int, *, folder: str) -> int:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    run_job(folder, job_id)
    return job_id


def _in_new_process(cache: diskcache.Cache, callback: Any, *arguments: Any, **options: Any) -> None:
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
    try:
        return _open_cache(study.job_cache)
    except sqlite3.DatabaseError:
        shutil.rmtree(study.job_cache)
        study.job_cache.mkdir(0o700)
        return _open_cache(study.job_cache)


class JobManager(DiskcacheManager):
    def __init__(self, study: Study) -> None:
        self._folder, self._starting = str(study.folder), threading.Lock()
        super().__init__(_job_cache(study))

    def make_job_fn(self, fn: Any, progress: Any, key: Any = None) -> Any:
        """Functions travel by name. Dash would send a closure's bytecode, which dill fails at on a new Python."""
        return partial(_in_new_process, self.handle, partial(fn, folder=self._folder))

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


def _id(part: str, kind: Any) -> dict[str, Any]:
    return {"job": part, "kind": kind}


def finished(kind: str) -> Input:
    """Fires when a job of this kind has ended, with `{"state": ..., "result": ...}`."""
    return Input(_id("ended", kind), "data")


def launch(study: Study, kind: str, request: Any) -> int:
    """From an ordinary callback. The next page with `panel(kind)` picks the job up."""
    job_id = jobs.add(study, kind, request)
    set_props("job-to-launch", {"data": job_id})
    return job_id


def clear(kind: str) -> None:
    """Take away what the panel says of an earlier job."""
    set_props(_id("message", kind), {"children": None})


def start(study: Study, kind: str, request: Any, stored_result: int | None = None) -> None:
    """Call from an ordinary callback on a page that shows `panel(kind)`. A stored result needs no job."""
    if stored_result:
        set_props(_id("ended", kind), {"data": {"state": "done", "result": stored_result}})
        clear(kind)
        return
    set_props(_id("followed", kind), {"data": launch(study, kind, request)})


def panel(study: Study, kind: str) -> html.Div:
    """Progress and Cancel. After a reload it picks up a job that is still running, or says why it failed."""
    job = jobs.latest(study, kind)
    active = bool(job and job.active)
    return html.Div(
        [
            html.Div(
                [
                    html.Div(
                        [
                            html.Div(id=_id("status", kind), className="small mb-1", role="status"),
                            dbc.Progress(id=_id("bar", kind), value=0),
                        ],
                        className="flex-grow-1",
                    ),
                    dbc.Button("Cancel", id=_id("cancel", kind), outline=True, color="secondary", size="sm"),
                ],
                id=_id("running", kind),
                className="job",
                hidden=not active,
            ),
            html.Div(_ending(job) if job and job.state == "failed" else None, id=_id("message", kind)),
            dcc.Store(_id("followed", kind), data=job.id if job and active else None),
            dcc.Store(_id("ended", kind)),
            dcc.Interval(_id("poll", kind), interval=_POLL_MS, disabled=not active),
        ]
    )


def _ending(job: jobs.Job) -> Any:
    if job.state == "cancelled":
        return ui.notice("Cancelled. What had already finished is kept.", "info")
    again = ui.small_button("Run it again", {"job-again": job.id})
    return ui.notice(job.message, "danger", again) if job.state == "failed" else None


def register(app: Dash, study: Study) -> None:
    launched = Output("job-launched", "data"), Input("job-to-launch", "data")
    app.callback(*launched, background=True, prevent_initial_call=True)(_run)

    @app.callback(
        Output(_id("running", MATCH), "hidden"),
        Output(_id("status", MATCH), "children"),
        Output(_id("bar", MATCH), "value"),
        Output(_id("message", MATCH), "children"),
        Output(_id("poll", MATCH), "disabled"),
        Output(_id("ended", MATCH), "data"),
        Input(_id("poll", MATCH), "n_intervals"),
        Input(_id("followed", MATCH), "data"),
        # A tick would discard the answer to the one before, so a slow server would never be heard.
        running=[(Output(_id("poll", MATCH), "max_intervals"), 0, -1)],
        prevent_initial_call=True,
    )
    @roles.viewer
    def follow(_ticks: int, job_id: int | None) -> tuple[Any, ...]:
        job = jobs.own(study, job_id)
        if job is None:
            return True, "", 0, no_update, True, no_update
        ended = no_update if job.active else {"state": job.state, "result": job.result, "job": job.id}
        return not job.active, job.message, max(3, 100 * job.share), _ending(job), not job.active, ended

    @app.callback(Input(_id("cancel", ALL), "n_clicks"), State(_id("followed", ALL), "data"), prevent_initial_call=True)
    @roles.viewer
    def stop(_clicks: list[int], job_ids: list[int | None]) -> None:
        for button, job_id in zip(ctx.inputs_list[0], job_ids, strict=True):
            if job_id and jobs.own(study, job_id) and button["id"] == ctx.triggered_id and button.get("value"):
                cancel(study, job_id)

    @app.callback(Input({"job-again": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def again(_clicks: list[int | None]) -> None:
        if (button := ui.clicked()) and (job := jobs.own(study, button["job-again"])):
            roles.require("staff" if job.kind == "import" else "viewer")
            start(study, job.kind, msgspec.Raw(job.request))
