"""Saved profiles and models that a withdrawal or an erasure has taken out of use, and rebuilding them."""

from collections.abc import Iterable
from typing import Any

from dash import ALL, Dash, Input, html

from plantar_dash.pipeline.jobs import rebuilding
from plantar_dash.pipeline.references import withdrawn_words
from plantar_dash.study import references
from plantar_dash.study.store import Study
from plantar_dash.ui import jobs, roles, ui


def notices(study: Study, kind: str) -> html.Div | None:
    """One for each withdrawn reference of this kind of analysis."""
    shown = []
    for reference in references.latest_versions(study, kind):
        if words := withdrawn_words(study, reference, kind):
            button_id = {"rebuild-saved": reference.name.encode().hex(), "kind": kind}
            button = ui.small_button(f"Rebuild as version {reference.version + 1}", button_id)
            shown.append(ui.notice(f"{words} It is not used until it is rebuilt.", "warning", button))
    return html.Div([*shown, jobs.panel(study, rebuilding(kind))]) if shown else None


def register(app: Dash, study: Study, analysis_names: Iterable[str]) -> None:
    @app.callback(Input({"rebuild-saved": ALL, "kind": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def rebuild(_clicks: list[int | None]) -> None:
        if button := ui.clicked():
            name = bytes.fromhex(button["rebuild-saved"]).decode()
            jobs.start(study, rebuilding(button["kind"]), name)

    for name in analysis_names:

        @app.callback(jobs.finished(rebuilding(name)), prevent_initial_call=True)
        @roles.viewer
        def show(ended: dict[str, Any]) -> None:
            if ended["result"]:
                ui.refresh("The reference has a new version.", analysis=ended["result"])
