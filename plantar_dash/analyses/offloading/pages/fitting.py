"""Is this foot offloaded? The verdict for each foot, the place to drop the next walk, and the walks side by side."""

from typing import Any

from dash import Dash, dcc, html

from plantar_dash.analyses.offloading import document, wording
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.offloading.lines import TONES
from plantar_dash.analyses.offloading.pages import deciding
from plantar_dash.analyses.offloading.pages.foot_card import foot_card
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict
from plantar_dash.analyses.person.limit import LEAST_STEPS
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import region_key
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.study import fittings, sites
from plantar_dash.study.store import Study
from plantar_dash.ui import tabs, ui, walk_drop
from plantar_dash.ui.navigation import Query

PATH = "/participants/fitting"
_ICONS = {"met": "check-circle-fill", "not met": "exclamation-circle-fill", "not assessable": "question-circle-fill"}
_HOW_TO_WALK = f"Each foot needs {LEAST_STEPS} steps apart from starting, turning and stopping, at the usual pace."


def _fitting(study: Study, member: Member, query: Query) -> Fitting:
    """The address may name another pair than the stored one, to look at."""
    return fitting_of(study, member, query.get("before"), query.get("after"))


def handout(study: Study, member: Member, query: Query) -> str:
    """That of the page whose button was pressed, or none."""
    fitting = _fitting(study, member, query)
    if query.get("shown") != document.stamp(fitting, fittings.of_participant(study, member.key)):
        raise Refused("This fitting has changed since the page was drawn. Reload the page, then save the handout.")
    return document.handout_html(study, member, fitting)


def _handout_link(member: Member, query: Query, shown: str) -> html.Div:
    pair = {when: query.get(when) for when in ("before", "after")}
    address = ui.address("/download/handout.html", person=member.handle, **pair, shown=shown)
    link = html.A([ui.icon("printer"), " Handout"], href=address, download="", className="btn btn-primary btn-sm")
    return html.Div(
        [link, html.A("Save the advice first", href="#advice-form", className="save-first")], className="handout"
    )


def _verdict(foot: FootVerdict) -> html.Div:
    words = html.Div([html.H2(wording.headline(foot)), html.P(foot.reason)])
    return html.Div([ui.icon(_ICONS[foot.verdict]), words], className=f"verdict {TONES[foot.verdict]}")


def _opening(fitting: Fitting) -> html.Div:
    if fitting.after:
        return html.Div([_verdict(foot) for foot in fitting.feet], className="verdicts")
    # What is wrong with the baseline is best heard while the patient still wears that footwear.
    faults = {
        wording.foot_name(foot.side).capitalize(): " ".join(own)
        for foot in fitting.feet
        if (own := [words for words in foot.obstacles if words != wording.ONLY_BASELINE])
    }
    if len(faults) == 2 and len(set(faults.values())) == 1:
        faults = {"Both feet": faults.popitem()[1]}
    said = " ".join(f"{whose}: {words}" for whose, words in faults.items())
    warning = ui.notice(said, "warning") if faults else None
    return html.Div([ui.finding(wording.ONLY_BASELINE, _HOW_TO_WALK), warning])


def _looking(fitting: Fitting, stored: Fitting, address: str) -> html.Div | None:
    """Says so while the address names another pair than the one that counts."""
    shown, judged = ([walk.key for walk in (one.baseline, one.after) if walk] for one in (fitting, stored))
    if shown == judged:
        return None
    words = "You are looking at another round than the one that the report and the findings use."
    return ui.notice(words, "warning", ui.go("Back to that one", address, primary=False))


def _rule(fitting: Fitting, member: Member) -> html.P:
    regions = [site.region for foot in fitting.feet for site in foot.sites]
    key = region_key(["MTH1"] if any(region.startswith(("MTH", "Hallux")) for region in regions) else [])
    return ui.caption(
        "Sites are the places ",
        ui.link("marked as a previous ulcer or a callus", ui.address("/participants/history", person=member.handle)),
        ", and every region at or over the limit in the baseline; with neither, the highest region. ",
        " ".join([wording.rule(fitting.settings), wording.credit(fitting.settings)]),
        " Feet are seen from above. Colours and numbers are the mean peak over the mid-gait steps, taken over 2 cm²"
        " where the device allows. “Close” means that the 95% interval over the steps spans the line. ",
        *key,
    )


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    fitting = _fitting(study, member, query)
    if fitting.baseline is None:
        words = f"Begin with a walk in the footwear that they wear now, as the baseline. {_HOW_TO_WALK}"
        return tabs.person_page(
            PATH, member, ui.empty("person-walking", "No walk in shoes yet", words), walk_drop.panel(member)
        )
    address = ui.address(PATH, person=member.handle)
    choices = fittings.of_participant(study, member.key)
    marked = sites.of_participant(study, member.key)
    looking = _looking(fitting, fitting_of(study, member), address) if {"before", "after"} & set(query) else None
    tools = [*deciding.pair_choice(fitting, choices), _handout_link(member, query, document.stamp(fitting, choices))]
    cards = [foot_card(fitting, foot, marked, address) for foot in fitting.feet]
    is_bare = len(fitting.walks) == 1
    content = [
        ui.takeaway(tools) if is_bare else None,
        _opening(fitting),
        *([looking] if looking else deciding.pair_notices(fitting)),
        None if is_bare else html.Div(tools, className="pair"),
        walk_drop.panel(member),
        html.Div(cards, className="" if fitting.after else "baselines"),
        deciding.advice_card(member, choices),
        _rule(fitting, member),
        dcc.Store(deciding.WHOSE, data=member.handle),
    ]
    return tabs.person_page(PATH, member, html.Div(content, className="fitting"))


def register(app: Dash, study: Study) -> None:
    deciding.register(app, study)
