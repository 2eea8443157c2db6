"""The further columns of the study's sheets, which staff can admit or hold back."""

from typing import Any

from dash import ALL, Dash, Input, html

from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline import columns
from plantar_dash.pipeline.columns import ColumnStatus
from plantar_dash.study.columns import rulings
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui


def _button_id(action: str, status: ColumnStatus) -> dict[str, str]:
    return {action: status.heading.encode().hex()}


def _held_row(status: ColumnStatus) -> list[Any]:
    reason = sentence_case(str(status.ruling and status.ruling.reason))
    if status.people:
        reason += f" (in some sheets; it is shown for {count(status.people, 'person')})"
    question = (
        f"Admit “{status.heading}”? Everybody who can open this study will see its values, on pages and in downloads. "
        "Later sheets will follow."
    )
    return [status.heading, reason, ui.confirmed_button("Admit", _button_id("admit-column", status), question)]


def _shown_row(status: ColumnStatus) -> list[Any]:
    how = "Admitted by staff" if status.ruling and not status.is_held_back else "Measurements or labels"
    button = ui.small_button("Hold back", _button_id("hold-column", status))
    return [status.heading, f"{how}, for {count(status.people, 'person')}", button]


def reminder(study: Study) -> str | None:
    """For the top of the page, since the card lies below a long list."""
    held = sum(ruling.state != "admitted" for ruling in rulings(study).values())
    if held and roles.has("staff"):
        return f"Held back: {count(held, 'column')} of the sheets, listed at the foot of this page."
    return None


def card(study: Study) -> html.Section | None:
    """For staff only, and with headings only: the values of a column that is held back are never sent."""
    if not roles.has("staff"):
        return None
    if not (statuses := columns.statuses(study).values()):
        return None
    held = [status for status in statuses if status.is_held_back]
    shown = [status for status in statuses if status.people or not status.is_held_back]
    parts: list[Any] = [
        ui.caption(
            "A column that could identify somebody is held back from every page and download. "
            "Look at it in your own copy of the sheet before you admit it."
        )
    ]
    if held:
        parts.append(ui.table(["Held back", "Why", ""], [_held_row(status) for status in held], text_columns=2))
    if shown:
        table = ui.table(["Shown", "Why", ""], [_shown_row(status) for status in shown], text_columns=2)
        summary = html.Summary(f"{count(len(shown), 'column')} shown")
        parts.append(html.Details([summary, table], className="mt-3"))
    return ui.card("Further columns of sheets", *parts)


def register(app: Dash, study: Study) -> None:
    @app.callback(Input({"admit-column": ALL}, "submit_n_clicks"), prevent_initial_call=True)
    @roles.staff
    def admit(_clicks: list[int | None]) -> None:
        if button := ui.clicked():
            heading = bytes.fromhex(button["admit-column"]).decode()
            ui.refresh(columns.admit(study, heading))

    @app.callback(Input({"hold-column": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.staff
    def hold_back(_clicks: list[int | None]) -> None:
        if button := ui.clicked():
            heading = bytes.fromhex(button["hold-column"]).decode()
            ui.refresh(columns.hold_back(study, heading))
