"""Profiles against outcomes, as a part of the page Profiles."""

from dataclasses import dataclass
from typing import Any

from dash import html

from plantar_dash.analyses.profiles.documents import outcomes as about
from plantar_dash.analyses.profiles.outcomes.choosing import offered_outcomes
from plantar_dash.analyses.profiles.outcomes.testing import (
    ADJUST_KEY,
    NO_ADJUSTMENT,
    OUTCOME_KEY,
    ProfileOutcomes,
    outcomes_of,
)
from plantar_dash.analyses.profiles.pages.frames import OpenedProfiles
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.facts import facts_among
from plantar_dash.ui import sections, ui

_ADJUSTMENTS = {
    NO_ADJUSTMENT: "Nothing",
    "weight_kg": "Weight",
    "bmi_kg_m2": "BMI",
    "age_years": "Age",
    "group": "Group",
    "weight_kg|age_years|sex": "Weight, age and sex",
}
_TITLE = "Profiles against outcomes"


@dataclass(frozen=True)
class OutcomeParts:
    """What goes under the headline, beside each profile's pie by its number, and below the profiles."""

    finding: str | None
    beside_pies: dict[int, html.Div]
    cards: list[Any]


def _choices(opened: OpenedProfiles, found: ProfileOutcomes | None) -> html.Div:
    offered = offered_outcomes(facts_among(opened.result.people))
    titles = {one.typed: one.title for one in [*offered, *([found.outcome] if found else [])]}
    outcome = found.outcome.typed if found else opened.view.get(OUTCOME_KEY, offered[0].typed)
    adjust = opened.view.get(ADJUST_KEY) or NO_ADJUSTMENT
    adjustments = dict(_ADJUSTMENTS)
    if found:
        adjustments.setdefault(adjust, ", ".join(column.title for column in found.adjust))
    choices = [
        ui.view_choice(OUTCOME_KEY, "Outcome", titles, outcome),
        ui.view_choice(ADJUST_KEY, "Adjust for", adjustments, adjust),
    ]
    return html.Div(choices, className="d-flex flex-wrap gap-3 mw-100")


def outcome_parts(opened: OpenedProfiles) -> OutcomeParts:
    if len(opened.result.profiles) < 2:
        return OutcomeParts(None, {}, [])
    try:
        found = outcomes_of(opened)
    except Refused as refusal:
        card = ui.card(_TITLE, ui.notice(str(refusal), "warning"), beside=_choices(opened, None))
        return OutcomeParts(None, {}, [card])
    if not (found.hazards or found.follows_only_ulcers or any(one.people for one in found.odds.unadjusted.values())):
        words = f"{found.outcome.title} is not recorded for these people. Choose another outcome, or add it to a sheet."
        return OutcomeParts(None, {}, [ui.card(_TITLE, ui.caption(words), beside=_choices(opened, found))])
    odds, *later = about.outcome_sections(opened.result, found)
    beside_pies = {}
    for profile, ratio in found.odds.unadjusted.items():
        if share := about.share_words(ratio):
            beside_pies[profile.number] = html.Div([f"{found.outcome.title} ", html.B(share)])
    cards = [sections.card(odds, beside=_choices(opened, found)), *map(sections.card, later)]
    plain = " ".join(about.odds_finding(found, with_ratios=False))
    is_clear = any(ratio.significant for ratio in found.odds.shown.values())
    return OutcomeParts(plain if is_clear else None, beside_pies, [html.Div(cards, className="outcomes")])
