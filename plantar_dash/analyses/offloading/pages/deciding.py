"""What a clinician decides in a fitting: the pair of walks, sites set aside, apertures, and the advice."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, ctx, html

from plantar_dash.analyses.measures.trials import AMPUTATED
from plantar_dash.analyses.offloading import checking, pairing, wording
from plantar_dash.analyses.offloading.document import coming_review, walk_names
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict
from plantar_dash.model.clinic import place_words
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.study import fittings
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, roles, ui

WHOSE = "fitting-person"


def _redraw(words: str) -> None:
    """With the stored pair, whichever round was being looked at."""
    ui.refresh(words, before=None, after=None)


def _walk_choice(fitting: Fitting, when: str, key: str) -> html.Label:
    choice = dbc.Select(
        ui.options(walk_names(fitting)), key, id=f"walk-{when}", size="sm", disabled=not roles.has("staff")
    )
    return html.Label([when.capitalize(), choice], className="view-choice")


def _pair_button(words: str, before: str, after: str) -> html.Div:
    """With two empty keys, the order in time decides."""
    return ui.for_staff(ui.small_button(words, {"pair-before": before, "pair-after": after}))


def pair_choice(fitting: Fitting, choices: fittings.Choices) -> list[Any]:
    if fitting.baseline is None or len(fitting.walks) < 2:
        return []
    other = next(walk for walk in fitting.walks if walk is not fitting.baseline)
    return [
        _walk_choice(fitting, "before", fitting.baseline.key),
        _walk_choice(fitting, "after", (fitting.after or other).key),
        ui.for_staff(ui.small_button("Compare these", "choose-pair")),
        _pair_button("Go by time again", "", "") if choices.before or choices.after else None,
    ]


def pair_notices(fitting: Fitting) -> list[html.Div]:
    """Each offers the step that settles it."""
    if fitting.baseline is None or fitting.after is None:
        return [ui.notice(words, "warning") for words in fitting.notices]
    before, after = fitting.baseline, fitting.after
    actions = {}
    if fitting.newer:
        words = wording.newer_walk(fitting.title(fitting.newer))
        actions[words] = _pair_button("Judge the newer walk", before.key, fitting.newer.key)
    if fresher := pairing.fresher_baseline(before, after, fitting.walks):
        actions[wording.old_baseline(fitting.title(fresher))] = _pair_button("Make it the baseline", fresher.key, "")
    quiet = {wording.NEW_FITTING, *(wording.passed_over(fitting.title(walk)) for walk in fitting.walks)}
    notices: list[Any] = [
        ui.quiet(words) if words in quiet else ui.notice(words, "warning", actions.get(words))
        for words in fitting.notices
    ]
    if fitting.must_ask_order and len(fitting.walks) == 2:
        answers = [
            _pair_button(walk_names(fitting)[one.key], one.key, two.key)
            for one, two in ((before, after), (after, before))
        ]
        notices.append(ui.notice(html.B("Which walk came first?"), "warning", html.Div(answers, className="tools")))
    elif fitting.must_ask_order:
        notices.append(ui.notice("Choose the walks before and after below, then press Compare these.", "warning"))
    return notices


def apertures(fitting: Fitting, foot: FootVerdict) -> list[html.Div]:
    if foot.side is None or fitting.after is None:
        return []
    recording = fitting.after.id

    def button(words: str, region: str, *, confirms: bool) -> html.Div:
        named = {"aperture": region.encode().hex(), "side": foot.side, "recording": recording, "confirms": confirms}
        return ui.for_staff(ui.small_button(words, named))

    asked = [
        ui.notice(
            f"Does the footwear have an aperture (a cut-out) at {region}, where a sensor shows no load?",
            "warning",
            button("Confirm the aperture", region, confirms=True),
        )
        for region in dict.fromkeys(foot.silent_regions)
    ]
    confirmed = [
        ui.notice(f"An aperture at {region} is confirmed for this walk.", action=button("Undo", region, confirms=False))
        for region in foot.apertures
    ]
    return [*asked, *confirmed]


def setting_aside(foot: FootVerdict) -> html.Div | None:
    if foot.side is None or not foot.sites:
        return None
    side = foot.side
    content: list[Any] = []
    if judged := {site.region: site.region for site in foot.sites if not site.set_aside}:
        site = dbc.Select(ui.options(judged), next(iter(judged)), id={"aside-site": side})
        reason = dbc.Input(id={"aside-reason": side}, maxlength=fittings.LONGEST_REASON, autocomplete="off")
        fields = [
            html.Label([html.Div("Site", className="field-name"), site], className="field"),
            html.Label([html.Div("Reason, which is printed", className="field-name"), reason], className="field long"),
            ui.small_button("Set aside", {"set-aside": side}),
        ]
        content.append(html.Details([html.Summary("Set a site aside"), html.Div(fields, className="in-a-row")]))
    again = [
        ui.small_button(f"Judge {site.region} again", {"take-back": site.region.encode().hex(), "side": side})
        for site in foot.sites
        if site.set_aside and site.set_aside != AMPUTATED
    ]
    return ui.for_staff([*content, html.Div(again, className="answers") if again else None])


def _draft_name(handle: str) -> str:
    return f"advice for {handle}"


def advice_card(member: Member, choices: fittings.Choices) -> html.Section:
    draft = forms.Draft(_draft_name(member.handle))
    is_locked = not roles.has("staff")
    advice = dbc.Textarea(
        id="advice", value=choices.advice, rows=3, maxlength=fittings.LONGEST_ADVICE, readonly=is_locked
    )
    review = dbc.Input(
        id="next-review",
        value=choices.next_review or "",
        placeholder="YYYY-MM-DD",
        autocomplete="off",
        readonly=is_locked,
    )
    fields = [
        ui.field("Advice for the patient", draft.keep(advice), className="long"),
        ui.field("Next review", draft.keep(review)),
        ui.for_staff(html.Button("Save", id="save-advice", className="btn btn-primary")),
    ]
    notes = ["The handout prints both, and leaves room to write where they are empty."]
    if choices.advised_at:
        notes.append(f"Saved on {ui.moment(choices.advised_at)}.")
    if choices.next_review and not coming_review(choices):
        notes.append("That review's day has passed, so the handout leaves it out.")
    return ui.card(
        "Advice and next review",
        html.Div(fields, className="in-a-row", id="advice-form"),
        ui.caption(" ".join(notes)),
        draft.reminder("advice"),
    )


def _typed_for(side: str, name: str) -> str:
    """The value of that foot's control among the callback's states."""
    controls = [control for state in ctx.states_list if isinstance(state, list) for control in state]
    return next(control.get("value") or "" for control in controls if control["id"] == {name: side})


def _register_pair(app: Dash, study: Study) -> None:
    def choose(handle: str, before: str, after: str) -> None:
        checking.choose_pair(study, member_at(study, handle), before or None, after or None)
        _redraw("This pair is now the one that is judged." if before else "The order in time decides again.")

    @app.callback(
        Input("choose-pair", "n_clicks"),
        State(WHOSE, "data"),
        State("walk-before", "value"),
        State("walk-after", "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def choose_selected(_clicks: int, handle: str, before: str, after: str) -> None:
        choose(handle, before, after)

    @app.callback(
        Input({"pair-before": ALL, "pair-after": ALL}, "n_clicks"), State(WHOSE, "data"), prevent_initial_call=True
    )
    @roles.staff
    def choose_offered(_clicks: list[int | None], handle: str) -> None:
        if button := ui.clicked():
            choose(handle, button["pair-before"], button["pair-after"])


def _register_sites(app: Dash, study: Study) -> None:
    @app.callback(
        Input({"set-aside": ALL}, "n_clicks"),
        State(WHOSE, "data"),
        State({"aside-site": ALL}, "value"),
        State({"aside-reason": ALL}, "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def set_aside(_clicks: list[int | None], handle: str, _sites: list[str], _reasons: list[str | None]) -> None:
        if button := ui.clicked():
            side = button["set-aside"]
            region = _typed_for(side, "aside-site")
            fittings.set_aside(study, member_at(study, handle).key, side, region, _typed_for(side, "aside-reason"))
            ui.refresh(f"The {place_words(side, region)} is set aside.")

    @app.callback(Input({"take-back": ALL, "side": ALL}, "n_clicks"), State(WHOSE, "data"), prevent_initial_call=True)
    @roles.staff
    def take_back(_clicks: list[int | None], handle: str) -> None:
        if button := ui.clicked():
            region = bytes.fromhex(button["take-back"]).decode()
            fittings.take_back(study, member_at(study, handle).key, button["side"], region)
            ui.refresh(f"The {place_words(button['side'], region)} is judged again.")

    @app.callback(
        Input({"aperture": ALL, "side": ALL, "recording": ALL, "confirms": ALL}, "n_clicks"),
        State(WHOSE, "data"),
        prevent_initial_call=True,
    )
    @roles.staff
    def decide_aperture(_clicks: list[int | None], handle: str) -> None:
        if button := ui.clicked():
            aperture = fittings.Aperture(
                button["recording"], button["side"], bytes.fromhex(button["aperture"]).decode()
            )
            decide = fittings.confirm_aperture if button["confirms"] else fittings.withdraw_aperture
            decide(study, member_at(study, handle).key, aperture)
            ui.refresh("The aperture is confirmed." if button["confirms"] else "The aperture is no longer confirmed.")


def register(app: Dash, study: Study) -> None:
    _register_pair(app, study)
    _register_sites(app, study)
    forms.watch(app, "advice", ["advice", "next-review"])

    @app.callback(
        Input("save-advice", "n_clicks"),
        State(WHOSE, "data"),
        State("advice", "value"),
        State("next-review", "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def save_advice(_clicks: int, handle: str, advice: str | None, review: str | None) -> None:
        fittings.advise(study, member_at(study, handle).key, advice or "", forms.typed_date(review))
        ui.refresh("The advice is saved.", settled=[_draft_name(handle)])
