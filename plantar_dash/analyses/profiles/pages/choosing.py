"""The next step, on a page that has no profiles in use."""

from dash import dcc, html

from plantar_dash.analyses.profiles.in_use import has_analysis
from plantar_dash.model.recording import Entry
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui


def next_step(study: Study, like: Entry | None = None, *, primary: bool = False) -> dcc.Link | html.Span | None:
    """`like` is a recording of the set that lacks them."""
    if not has_analysis(study, like.set if like else None):
        address = ui.address("/clustering", like=like.id if like else None)
        return ui.go("Find profiles", address, primary=primary)
    if not roles.has("staff"):
        return html.Span("Ask a member of staff to put profiles in use.", className="caption")
    return ui.go("Choose the profiles to use", "/clustering/saved", primary=primary)
