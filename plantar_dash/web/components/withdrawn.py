"""Saved profiles and models that a withdrawal or an erasure has taken out of use, and rebuilding them."""

from typing import Any

from dash import ALL, Dash, Input, html

from plantar_dash.study import references
from plantar_dash.study.store import Study
from plantar_dash.web import jobs, roles
from plantar_dash.web.components import ui
from plantar_dash.workflows.rebuilding import REBUILD_JOBS
from plantar_dash.workflows.references import withdrawn_words


def notices(study: Study, kind: str) -> html.Div | None:
    """One for each withdrawn reference of this kind of analysis."""
    shown = []
    for reference in references.latest_versions(study, kind):
        if words := withdrawn_words(study, reference, kind):
            button_id = {"rebuild-saved": reference.name.encode().hex(), "kind": kind}
            button = ui.small_button(f"Rebuild as version {reference.version + 1}", button_id)
            shown.append(ui.notice(f"{words} It is not used until it is rebuilt.", "warning", button))
    return html.Div([*shown, jobs.panel(study, REBUILD_JOBS[kind])]) if shown else None


def register(app: Dash, study: Study) -> None:
    @app.callback(Input({"rebuild-saved": ALL, "kind": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def rebuild(_clicks: list[int | None]) -> None:
        if button := ui.clicked():
            name = bytes.fromhex(button["rebuild-saved"]).decode()
            jobs.start(study, REBUILD_JOBS[button["kind"]], name)

    for job_kind in REBUILD_JOBS.values():

        @app.callback(jobs.finished(job_kind), prevent_initial_call=True)
        @roles.viewer
        def show(ended: dict[str, Any]) -> None:
            if ended["result"]:
                ui.refresh("The reference has a new version.", analysis=ended["result"])
