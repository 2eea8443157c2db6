"""The next step, on a page that has no profiles in use."""

from dash import dcc, html

from plantar_dash.analyses.profiles.in_use import candidates, found_no_profiles
from plantar_dash.model.recording import Entry
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui


def next_step(study: Study, like: Entry | None = None, *, primary: bool = False) -> dcc.Link | html.Span | None:
    """`like` is a recording of the set that lacks them."""
    recording_set = like.set if like else None
    if not any(candidates(study, recording_set)):
        address = ui.address("/clustering", like=like.id if like else None)
        return ui.go("Find profiles", address, primary=primary)
    if stored := found_no_profiles(study, recording_set):
        return ui.go(
            "See why no profiles were found", ui.address("/profiles/trust", analysis=stored.id), primary=primary
        )
    if not roles.has("staff"):
        return html.Span("Ask a member of staff to put profiles in use.", className="caption")
    return ui.go("Choose the profiles to use", "/clustering/saved", primary=primary)
