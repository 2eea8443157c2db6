"""Upload: the drop zone, questions about held files, and every file's outcome. See assets/upload.js."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, dcc, html, no_update

from plantar_dash.analyses.profiles.in_use import sets_with_profiles
from plantar_dash.model.mapping import SHEET_QUESTION
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.sway import MARKERS_QUESTION
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline import deleting
from plantar_dash.pipeline.importing import SKIP, waiting_files
from plantar_dash.pipeline.leaving_out import ERASED_QUESTION
from plantar_dash.pipeline.mapping import saved_answers
from plantar_dash.pipeline.roster import recorded_members, roster
from plantar_dash.pipeline.uploads import ImportRequest
from plantar_dash.readers.limits import MAX_FILE_BYTES
from plantar_dash.study import outcomes, recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import jobs, roles, ui, uploaders
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import next_step
from plantar_dash.web.pages.upload_log import outcome_grid, totals_in_words, undo_link

PATH = "/upload"
ROLE = "staff"
_KIND = "import"
_MOST_QUESTIONS = 10
_NEXT_STEPS = {"pressure": ("Find profiles", "/clustering"), "sway": ("See the sway", "/sway")}
_FORMS = {
    MARKERS_QUESTION: ("Say where the markers are", "/upload/markers"),
    SHEET_QUESTION: ("Say what the columns are", "/upload/sheet"),
    "": ("Say what the columns are", "/upload/map"),
}


def _drop_zone() -> html.Div:
    buttons = [
        html.Button("Choose files", id="choose-files", className="btn btn-primary"),
        html.Button("Choose a folder", id="choose-folder", className="btn btn-outline-secondary"),
    ]
    return html.Div(
        [
            ui.icon("folder-plus"),
            html.H2("Drop files, folders or zip archives here"),
            html.P("Recordings and participant sheets, in any order. They stay on this computer."),
            html.Div(buttons, className="d-flex gap-2 justify-content-center"),
        ],
        id="drop-zone",
        className="drop-zone",
        **ui.attributes(data_max_bytes=MAX_FILE_BYTES),
    )


def _formats() -> html.Section:
    return ui.card(
        "What to upload",
        html.P(
            [
                html.B("A recording "),
                "is a table with time and the eight regions. Its name says whose it is: ",
                html.Code("P017_2_L.csv"),
                " is participant P017, session 2, left foot.",
            ]
        ),
        html.P(
            [
                html.B("Exports "),
                "of pedar, emed, loadsol, Moticon, Tekscan, XSENSOR, stappone and footscan are recognised. "
                "So are thermograms: FLIR JPEGs and matrices, and the Plantar Thermogram Database. "
                "Other tables can be mapped.",
            ]
        ),
        html.P(
            [
                html.B("Quiet standing "),
                "comes as markers (C3D, TRC, Vicon or a table) or a force plate's centre of pressure, with an "
                "optional sheet of trials.",
            ]
        ),
        html.P([html.B("A participant sheet "), "has a row per person, with group, sex, age, height and weight."]),
        html.Div(
            [
                ui.download("Recording template", "/download/template/P001_1_L.csv"),
                ui.download("Sheet template", "/download/template/participants.csv"),
            ],
            className="d-flex gap-2 flex-wrap",
        ),
        className="formats",
    )


def _question(group: list[Outcome]) -> html.Div:
    first = group[0]
    options = (first.question.options if first.question else {}) | ({SKIP: "Leave out"} if first.sha256 else {})
    buttons: list[Any] = [
        ui.small_button(words, {"held": first.id, "answer": answer}) for answer, words in options.items()
    ]
    if first.question and not first.question.options:
        words, form = next(form for start, form in _FORMS.items() if first.question.key.startswith(start))
        buttons.insert(0, dcc.Link(words, href=ui.address(form, file=first.id), className="btn btn-primary btn-sm"))
    others = f" The answer also settles {count(len(group) - 1, 'more file')}." if len(group) > 1 else ""
    whose = None if uploaders.are_own(group) else f" · uploaded by {uploaders.named(group)}"
    return ui.notice(
        [html.B(first.file), whose, html.Div(first.reason + others), html.Div(buttons, className="answers")],
        "warning",
    )


def _questions(groups: list[list[Outcome]], title: str, *words: Any) -> html.Section | None:
    if not groups:
        return None
    unshown = len(groups) - _MOST_QUESTIONS
    more = ui.caption(f"{unshown} more will follow.") if unshown > 0 else None
    return ui.card(title, *words, *map(_question, groups[:_MOST_QUESTIONS]), more)


def _waiting(study: Study) -> list[Any]:
    own: list[list[Outcome]] = []
    colleagues: list[list[Outcome]] = []
    for group in waiting_files(study):
        has_own_file = any(uploaders.are_own([held]) for held in group)
        (own if has_own_file else colleagues).append(group)
    hint = ui.caption("Answer for them only if you are sure. They will see who answered.")
    return [_questions(own, "Waiting for your answer"), _questions(colleagues, "Waiting in others' uploads", hint)]


def _onwards(study: Study, files: list[Outcome]) -> dcc.Link | html.Span | None:
    imported = [outcome for outcome in files if outcome.status == "imported"]
    if not imported:
        return None
    keys = {key for outcome in imported for key in outcome.people}
    paths = {outcome.path for outcome in imported}
    members = recorded_members(study, keys) if len(keys) <= recordings.FEW_PEOPLE else roster(study)
    concerned = [one for one in members if one.key in keys and one.recordings and not one.person.withdrawn]
    if len(concerned) == 1 and (added := [entry for entry in concerned[0].recordings if entry.path in paths]):
        return next_step.to_person(added, concerned[0])
    if (step := next_step.without_cohort(study)) is not None:
        return step
    if sets_with_profiles(study):
        return ui.go("See who needs attention", "/")
    kinds = {entry.kind for entry in recordings.entries(study, None)}
    return ui.go(*next((step for kind, step in _NEXT_STEPS.items() if kind in kinds), ("Overview", "/")))


def _answered(study: Study, answered: list[Outcome], *, leads: bool) -> html.Section | None:
    if not answered:
        return None
    latest_first = sorted(answered, key=lambda outcome: -outcome.id)
    return ui.card(
        f"You answered for {count(len(answered), 'file')} of another upload: {totals_in_words(answered)}",
        outcome_grid(study, latest_first, "answered"),
        beside=_onwards(study, answered) if leads else None,
    )


def _last_upload(study: Study, latest: list[Outcome], *, leads: bool) -> html.Section | None:
    if not latest:
        return None
    upload = deleting.own_last_upload(study)
    return ui.card(
        f"Last upload, {count(len(latest), 'file')}: {totals_in_words(latest)}",
        outcome_grid(study, latest, "outcomes"),
        beside=[undo_link(upload), _onwards(study, latest) if leads else None],
    )


def _outcomes(study: Study) -> list[Any]:
    """What came of the user's last act leads, and has the next step."""
    answered = outcomes.answered_since_upload(study)
    latest = outcomes.latest_batch(study)
    answered_last = max((one.id for one in answered), default=0) > max((one.id for one in latest), default=0)
    answers_card = _answered(study, answered, leads=answered_last)
    upload_card = _last_upload(study, latest, leads=not answered_last)
    waiting = _waiting(study)
    parts = [answers_card, *waiting, upload_card] if answered_last else [*waiting, upload_card, answers_card]
    shown = {outcome.id for outcome in [*latest, *answered]}
    refused = [outcome for outcome in outcomes.needing_attention(study) if not outcome.question]
    if earlier := [outcome for outcome in refused if outcome.id not in shown]:
        parts.append(ui.card("Refused earlier", outcome_grid(study, earlier, "earlier-refusals")))
    if refused:
        dismiss = f"Stop reminding me of {count(len(refused), 'refused file')}"
        if not uploaders.are_own(refused):
            dismiss = f"Stop reminding everybody of {count(len(refused), 'refused file')}"
        parts.append(html.P(ui.small_button(dismiss, {"dismiss": "refusals"})))
    if answers := saved_answers(study):
        rows = [[sentence_case(words), ui.small_button("Forget", {"dismiss": key})] for key, words in answers.items()]
        parts.append(ui.card("Answers that apply to later uploads", ui.table(["Answer", ""], rows)))
    return parts


def layout(study: Study, _query: Query) -> list[Any]:
    sending = [
        html.Div(
            [html.Div(id="sending-status", className="small mb-1"), dbc.Progress(id="sending-bar")],
            className="flex-grow-1",
        ),
        html.Button("Cancel", id="cancel-sending", className="btn btn-outline-secondary btn-sm"),
    ]
    return ui.page(
        "Upload",
        _drop_zone(),
        html.Div(sending, id="sending", className="job", hidden=True),
        jobs.panel(study, _KIND),
        html.Div(_outcomes(study), id="upload-outcomes"),
        _formats(),
        beside=dcc.Link("All uploads", href="/upload/log"),
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("uploaded-batch", "data"), prevent_initial_call=True)
    @roles.staff
    def import_batch(batch: str) -> None:
        jobs.start(study, _KIND, ImportRequest(batch))

    @app.callback(Input({"held": ALL, "answer": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.staff
    def answer(_clicks: list[int | None]) -> None:
        if not (button := ui.clicked()):
            return
        asked = [held.question for held in outcomes.needing_attention(study) if held.id == button["held"]]
        jobs.start(study, _KIND, ImportRequest(None, button["held"], button["answer"]))
        # No import follows such an answer, so an older upload would show nothing of it.
        if any(question and question.key.startswith(ERASED_QUESTION) for question in asked):
            ui.tell("That file was not kept. Upload it again for your answer to apply.")

    @app.callback(
        Output("upload-outcomes", "children"),
        jobs.finished(_KIND),
        Input({"dismiss": ALL}, "n_clicks"),
        prevent_initial_call=True,
    )
    @roles.staff
    def show_outcomes(_ended: Any, _clicks: list[int | None]) -> Any:
        if not (trigger := ui.clicked()):
            return no_update
        if trigger.get("dismiss") == "refusals":
            outcomes.dismiss_refusals(study)
        elif "dismiss" in trigger:
            outcomes.forget_answer(study, trigger["dismiss"])
        return _outcomes(study)
