"""Starting a job from a callback, and the panel that follows it in the study."""

from typing import Any

import dash_bootstrap_components as dbc
import msgspec
from dash import (
    ALL,
    MATCH,
    Dash,
    Input,
    Output,
    State,
    ctx,
    dcc,
    html,
    no_update,
    set_props,
)

from plantar_dash.pipeline.jobs import cancel
from plantar_dash.study import jobs
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, roles, ui

_POLL_MS = 150
_IN_ADDRESS = "in the address"  # The panel of the job that the address names, whatever its kind.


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


def start(study: Study, kind: str, request: Any) -> None:
    """Call from an ordinary callback on a page that shows `panel(kind)`."""
    set_props(_id("followed", kind), {"data": launch(study, kind, request)})


def panel(study: Study, kind: str) -> html.Div:
    """Progress and Cancel. After a reload it picks up a job that is still running, or says why it failed."""
    job = jobs.latest(study, kind)
    return _panel(kind, job, _ending(job) if job and job.state == "failed" else None)


def in_address(job: jobs.Job, *, has_earlier_result: bool) -> html.Div:
    """For an analysis's job. When it ends, the page is drawn again."""
    if job.state == "cancelled":
        return ui.notice(
            "Cancelled. This is the analysis that was open before." if has_earlier_result else "Cancelled."
        )
    if job.state == "failed":
        return ui.notice(
            job.message, "danger", ui.small_button("Run it again", {"job-again": job.id, "in-address": True})
        )
    return _panel(_IN_ADDRESS, job, None)


def _panel(kind: str, job: jobs.Job | None, message: html.Div | None) -> html.Div:
    active = bool(job and job.active)
    return html.Div(
        [
            html.Div(
                [
                    html.Div(
                        [
                            html.Div(
                                job.message if job else None,
                                id=_id("status", kind),
                                className="small mb-1",
                                role="status",
                            ),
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
            html.Div(message, id=_id("message", kind)),
            dcc.Store(_id("followed", kind), data=job.id if job and active else None),
            dcc.Store(_id("ended", kind)),
            dcc.Interval(_id("poll", kind), interval=_POLL_MS, disabled=not active),
        ]
    )


def _ending(job: jobs.Job) -> Any:
    if job.state == "cancelled":
        return ui.notice("Cancelled. What had already finished is kept.", "info")
    again = ui.small_button("Run it again", {"job-again": job.id, "in-address": False})
    return ui.notice(job.message, "danger", again) if job.state == "failed" else None


def register(app: Dash, study: Study) -> None:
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
        # Where the address names the job, the page that is drawn next says how it ended.
        is_in_address = ctx.triggered_id["kind"] == _IN_ADDRESS
        ending = None if is_in_address else _ending(job)
        return not job.active, job.message, max(3, 100 * job.share), ending, not job.active, ended

    @app.callback(Input(_id("cancel", ALL), "n_clicks"), State(_id("followed", ALL), "data"), prevent_initial_call=True)
    @roles.viewer
    def stop(_clicks: list[int], job_ids: list[int | None]) -> None:
        for button, job_id in zip(ctx.inputs_list[0], job_ids, strict=True):
            if job_id and jobs.own(study, job_id) and button["id"] == ctx.triggered_id and button.get("value"):
                cancel(study, job_id)

    @app.callback(Input({"job-again": ALL, "in-address": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def again(_clicks: list[int | None]) -> None:
        if (button := ui.clicked()) and (job := jobs.own(study, button["job-again"])):
            roles.require("staff" if job.kind == "import" else "viewer")
            if button["in-address"]:
                addresses.advance(job=launch(study, job.kind, msgspec.Raw(job.request)))
            else:
                start(study, job.kind, msgspec.Raw(job.request))

    @app.callback(finished(_IN_ADDRESS), prevent_initial_call=True)
    @roles.viewer
    def show_how_it_ended(ended: dict[str, Any]) -> None:
        addresses.redraw({}, only_at={"job": ended["job"]})
