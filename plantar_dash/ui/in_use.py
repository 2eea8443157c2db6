"""Whether participants are compared with a result, and the button with which staff put it in use."""

from dash import ALL, Dash, Input, html

from plantar_dash.pipeline import references as saved
from plantar_dash.study import references
from plantar_dash.study.reference_sets import set_of, suits_participants
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui


def badge(study: Study, stored: Stored) -> html.Span:
    """Of a result that has been put in use."""
    if saved.rests_on_withdrawn(study, stored.id):
        return ui.badge("Withdrawn from use", "warning")
    return ui.badge("In use for participants", "success")


def button(study: Study, stored: Stored) -> html.Button | None:
    """None where it could not be pressed to any effect."""
    if not roles.has("staff") or not suits_participants(stored.request):
        return None
    if references.is_in_use(study, stored.id) or saved.rests_on_withdrawn(study, stored.id):
        return None
    look = "btn btn-outline-secondary btn-sm text-nowrap"
    return html.Button("Use for participants", id={"put-in-use": stored.id}, className=look)


def notice(study: Study, stored: Stored) -> html.Div | None:
    """For a page that shows a result which is not the one in use."""
    if references.is_in_use(study, stored.id):
        return None
    if not suits_participants(stored.request):
        return ui.notice("Not in use: participants are placed by pressure, and these are profiles of temperature.")
    used = references.in_use_for(study, stored.kind, set_of(stored.request))
    if used:
        words = f"Not in use: participants are compared with “{used.name}”."
    else:
        words = "Not in use: participants with such recordings are not compared with anything yet."
    if not roles.has("staff"):
        words += " Staff can change that."
    return ui.notice(words, action=button(study, stored))


def register(app: Dash, study: Study) -> None:
    @app.callback(Input({"put-in-use": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.staff
    def put_in_use(_clicks: list[int | None]) -> None:
        if clicked := ui.clicked():
            saved.put_in_use(study, clicked["put-in-use"])
            ui.refresh("Participants are now compared with this analysis.")
