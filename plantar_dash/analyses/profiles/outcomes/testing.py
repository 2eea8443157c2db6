"""Each profile's feet against those of the other profiles: the odds of an outcome, and the time to an ulcer."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar

from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.method.result import Cluster, ClusteredFoot
from plantar_dash.analyses.profiles.outcomes import ulcers
from plantar_dash.analyses.profiles.outcomes.choosing import (
    ULCER_HISTORY,
    FootOutcome,
    also_yes,
    offered_outcomes,
    outcome_called,
    person_column,
)
from plantar_dash.contract import Opened
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import in_sentence
from plantar_dash.numerics.inference.covariates import Covariates
from plantar_dash.numerics.inference.odds import odds_ratios
from plantar_dash.numerics.inference.results import OutcomeRatio, SurvivalCurve
from plantar_dash.numerics.inference.survival import hazard_ratios, survival_curves
from plantar_dash.pipeline.facts import FactColumn, Facts, covariate_values, facts_among
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.pipeline.ulcer_history import had_ulcer, ulcer_records
from plantar_dash.study import events, participants, recordings
from plantar_dash.study.store import Study

OUTCOME_KEY = "outcome"
ADJUST_KEY = "adjust"
NO_ADJUSTMENT = "none"
_BETWEEN_COLUMNS = "|"

_ByLevel = TypeVar("_ByLevel", OutcomeRatio, SurvivalCurve)


@dataclass(frozen=True, eq=False)
class ProfileRatios:
    """`shown` are adjusted as asked, and otherwise the same as `unadjusted`."""

    shown: dict[Cluster, OutcomeRatio]
    unadjusted: dict[Cluster, OutcomeRatio]


@dataclass(frozen=True, eq=False)
class ProfileOutcomes:
    """There are `hazards` and `curves` only where a dated ulcer follows a recording, and others were followed too.

    `also_yes` are the answers other than "yes" that counted as one, such as "ex-smoker".
    """

    outcome: FootOutcome
    adjust: list[FactColumn]
    odds: ProfileRatios
    hazards: ProfileRatios | None
    curves: dict[Cluster, SurvivalCurve]
    also_yes: list[str]
    follows_only_ulcers: bool = False


def view_of(outcome: str | None, adjust: Sequence[str]) -> dict[str, str]:
    chosen = {OUTCOME_KEY: outcome, ADJUST_KEY: _BETWEEN_COLUMNS.join(adjust)}
    return {key: value for key, value in chosen.items() if value}


def _outcomes_of(study: Study, feet: list[ClusteredFoot], facts: Facts, outcome: FootOutcome) -> list[bool | None]:
    labels = [foot.entry.label for foot in feet]
    stated = [outcome.holds(facts.details[label.key][outcome.column.name]) for label in labels]
    if outcome.typed != f"{ULCER_HISTORY}=yes":
        return stated
    records = ulcer_records(study)
    histories = {key: person.ulcer_history for key, person in participants.everyone(study).items()}
    return [
        had_ulcer(label.side, label.date, records.get(label.key, []), answer, histories.get(label.key))
        for label, answer in zip(labels, stated, strict=True)
    ]


def _first_recordings(result: Profiles) -> list[ClusteredFoot]:
    """Of each foot. One of unknown side cannot be followed."""
    first: dict[object, ClusteredFoot] = {}
    for foot in sorted(result.feet, key=lambda one: (not one.entry.label.date, one.entry.label.date or "")):
        first.setdefault((foot.entry.label.key, foot.entry.label.side), foot)
    return list(first.values())


def _times_of(study: Study, feet: list[ClusteredFoot]) -> list[ulcers.UlcerTime | None]:
    history = events.by_participant(study)
    visits = defaultdict(set)
    for entry in recordings.entries(study, None):
        if entry.label.date and not entry.marks.excluded:
            visits[entry.label.key].add(date.fromisoformat(entry.label.date[:10]))

    def time_of(foot: ClusteredFoot) -> ulcers.UlcerTime | None:
        label = foot.entry.label
        if not (label.side and label.date):
            return None
        recorded = date.fromisoformat(label.date[:10])
        return ulcers.time_to_ulcer(label.side, recorded, history.get(label.key, []), visits[label.key], date.today())

    return [time_of(foot) for foot in feet]


def _follows_only_ulcers(people: list[str], later_ulcers: list[bool | None]) -> bool:
    """As where a sheet lists ulcers and no reviews. Curves of those people alone would say that everybody gets one."""
    followed = {key for key, has_ulcer in zip(people, later_ulcers, strict=True) if has_ulcer is not None}
    with_ulcer = {key for key, has_ulcer in zip(people, later_ulcers, strict=True) if has_ulcer}
    return followed == with_ulcer and followed != set(people)


class _FeetInProfiles:
    """The rows of a test. Unusual feet take no part."""

    def __init__(self, result: Profiles, feet: list[ClusteredFoot]) -> None:
        self._profiles = result.profiles
        numbers = {profile.number for profile in self._profiles}
        self.feet = [foot for foot in feet if foot.cluster in numbers]
        self.people = [foot.entry.label.key for foot in self.feet]
        self.levels = [str(foot.cluster) for foot in self.feet]

    def covariates(self, facts: Facts, adjust: list[FactColumn]) -> Covariates:
        return {
            in_sentence(column.title): covariate_values(
                column, (facts.details[key][column.name] for key in self.people)
            )
            for column in adjust
        }

    def by_profile(self, found: list[_ByLevel]) -> dict[Cluster, _ByLevel]:
        by_number = {int(one.level): one for one in found}
        return {profile: by_number[profile.number] for profile in self._profiles if profile.number in by_number}


def _fitted(
    study: Study, model: Callable[..., list[OutcomeRatio]], *rows: Sequence[object], covariates: Covariates
) -> list[OutcomeRatio]:
    """A fit of thousands of feet takes seconds, and most changes to the study leave its rows as they were."""
    return study.kept.recent(model, tuple(covariates), (rows, covariates), lambda: model(*rows, covariates=covariates))


def _tested(
    study: Study, result: Profiles, facts: Facts, outcome: FootOutcome, adjust: list[FactColumn]
) -> ProfileOutcomes:
    every = _FeetInProfiles(result, result.feet)
    outcomes = _outcomes_of(study, every.feet, facts, outcome)
    first = _FeetInProfiles(result, _first_recordings(result))
    times = _times_of(study, first.feet)
    days = [time.days if time else None for time in times]
    later_ulcers = [time.has_ulcer if time else None for time in times]

    def odds(columns: list[FactColumn]) -> dict[Cluster, OutcomeRatio]:
        covariates = every.covariates(facts, columns)
        return every.by_profile(
            _fitted(study, odds_ratios, outcomes, every.people, every.levels, covariates=covariates)
        )

    def hazards(columns: list[FactColumn]) -> dict[Cluster, OutcomeRatio]:
        covariates = first.covariates(facts, columns)
        return first.by_profile(
            _fitted(study, hazard_ratios, days, later_ulcers, first.people, first.levels, covariates=covariates)
        )

    plain_odds = odds([])
    all_odds = ProfileRatios(odds(adjust) if adjust else plain_odds, plain_odds)
    found = ProfileOutcomes(outcome, adjust, all_odds, hazards=None, curves={}, also_yes=also_yes(facts, outcome))
    if not any(later_ulcers):
        return found
    if _follows_only_ulcers(first.people, later_ulcers):
        return replace(found, follows_only_ulcers=True)
    plain_hazards = hazards([])
    all_hazards = ProfileRatios(hazards(adjust) if adjust else plain_hazards, plain_hazards)
    curves = first.by_profile(survival_curves(days, later_ulcers, first.people, first.levels))
    return replace(found, hazards=all_hazards, curves=curves)


def _chosen(facts: Facts, view: Mapping[str, str]) -> tuple[FootOutcome, list[FactColumn]]:
    typed = view.get(OUTCOME_KEY)
    outcome = outcome_called(facts, typed) if typed else offered_outcomes(facts)[0]
    names = [name for name in view.get(ADJUST_KEY, "").split(_BETWEEN_COLUMNS) if name not in ("", NO_ADJUSTMENT)]
    adjust = list(dict.fromkeys(person_column(facts, name) for name in names))
    if outcome.column in adjust:
        raise Refused(f"{outcome.column.title} cannot be adjusted for itself. Adjust for something else.")
    return outcome, adjust


def outcomes_of(opened: Opened[ProfileRequest, Profiles]) -> ProfileOutcomes:
    """As the view asks: by default ulcer history, unadjusted."""
    result = opened.result
    facts = facts_among(result.people)
    outcome, adjust = _chosen(facts, opened.view)
    if len(result.profiles) < 2:
        raise Refused("Outcomes are compared between profiles, and this analysis has fewer than two.")
    if rests_on_withdrawn(opened.study, opened.stored.id):
        raise Refused("Somebody in this analysis has withdrawn. Run it again without them to see its outcomes.")
    known: dict[object, ProfileOutcomes] = opened.study.until_changed("profile outcomes", dict)
    key = (opened.stored.id, outcome, *adjust, date.today())
    if key not in known:
        known[key] = _tested(opened.study, result, facts, outcome, adjust)
    return known[key]


def outcomes_to_report(opened: Opened[ProfileRequest, Profiles]) -> ProfileOutcomes | None:
    """None where there is nothing to compare, or nothing was asked for and nothing is known of ulcers."""
    if len(opened.result.profiles) < 2 or rests_on_withdrawn(opened.study, opened.stored.id):
        return None
    found = outcomes_of(opened)
    is_known = found.hazards or any(ratio.people for ratio in found.odds.unadjusted.values())
    return found if is_known or opened.view.get(OUTCOME_KEY) else None
