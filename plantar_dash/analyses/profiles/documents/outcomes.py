"""Profiles against outcomes in words, tables and data, the same on the page, in reports and for scripts."""

from typing import Any

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.figures.outcomes import ratio_forest, ulcer_free_curves
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.outcomes.choosing import ULCER_HISTORY
from plantar_dash.analyses.profiles.outcomes.testing import ProfileOutcomes, ProfileRatios
from plantar_dash.model.wording import count, in_sentence, listing, p_value
from plantar_dash.numerics.inference.results import ALPHA, OutcomeRatio
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.table import Cell, Table

_FIELDS = (
    *("feet_level", "events_level", "people_level", "feet_reference", "events_reference", "people_reference"),
    *("people_lacking", "ratio", "low", "high", "p", "p_adjusted", "method", "reason"),
)
_NO_FOLLOW_UP = (
    "No time to an ulcer is given, since only people with a later ulcer were seen again. "
    "Record the others' reviews under History."
)


def _number(ratio: float | None) -> str:
    if ratio is None:
        return "∞"
    if ratio < 0.01:
        return "under 0.01"
    decimals = 2 if ratio < 1 else 1 if ratio < 10 else 0
    return f"{ratio:,.{decimals}f}"


def _with_interval(found: OutcomeRatio) -> str:
    """An empty cell leaves one end of the interval, and no estimate that means anything."""
    if found.p is None:
        return "–"
    if found.ratio is None:
        return f"at least {_number(found.low)}"
    if found.ratio == 0:
        return f"at most {_number(found.high)}"
    return f"{_number(found.ratio)} ({_number(found.low)} to {_number(found.high)})"


def _can_be_shown(found: OutcomeRatio) -> bool:
    return min(found.people_level, found.people_reference) >= LEAST_PEOPLE


def share_words(found: OutcomeRatio) -> str | None:
    """None where it rests on too few people."""
    return f"{found.events_level} of {count(found.feet_level, 'foot')}" if found.people_level >= LEAST_PEOPLE else None


def _adjusted_words(ratios: ProfileRatios) -> str:
    used = dict.fromkeys(name for found in ratios.shown.values() for name in found.adjusted_for)
    return listing(used) if used else ""


def _adjustment(ratios: ProfileRatios) -> str:
    adjusted = _adjusted_words(ratios)
    return f"adjusted for {adjusted}" if adjusted else "unadjusted"


def _finding(ratios: ProfileRatios, subject: str, ratio_name: str | None) -> list[str]:
    """Without a `ratio_name`, it gives counts alone."""
    if all(found.p is None for found in ratios.shown.values()):
        first = next(iter(ratios.shown.values()))
        is_recorded = any(found.people for found in ratios.unadjusted.values())
        lacking = "Nobody has a value for what it is to be adjusted for." if is_recorded else "It is not recorded."
        return [f"{subject} could not be compared. {first.reason if first.people else lacking}"]
    adjusted = _adjusted_words(ratios)
    said = []
    for profile, found in ratios.shown.items():
        name = f"{profile.title.lower()} ({in_sentence(profile.name)})"
        plain = ratios.unadjusted[profile]
        if found.significant and _can_be_shown(found):
            direction = "more" if found.ratio is None or found.ratio > 1 else "less"
            allowing = f", allowing for {adjusted}" if found.adjusted_for else ""
            ratio = f"; {ratio_name} {_with_interval(found)}" if ratio_name else ""
            said.append(
                f"{subject} is {direction} common in {name}{allowing}: {share_words(found)} "
                f"({count(found.people_level, 'person')}), against {found.events_reference} of "
                f"{found.feet_reference} in the others{ratio}."
            )
        elif plain.significant and found.p is not None and found.adjusted_for and _can_be_shown(found):
            cause = "which may explain it" if found.people == plain.people else "which some people lack"
            lost = f"{subject} differs in {name}, but no longer clearly once adjusted for {adjusted}, {cause}"
            change = f"the {ratio_name} is {_with_interval(plain)} before and {_with_interval(found)} after"
            said.append(f"{lost}: {change}." if ratio_name else f"{lost}.")
    if said:
        return said
    allowing = f", allowing for {adjusted}" if adjusted else ""
    said = [f"{subject} is not clearly linked to any profile{allowing}. That does not show that there is no link."]
    for profile, found in ratios.shown.items():
        if found.p is not None and found.p < ALPHA and _can_be_shown(found):
            said.append(
                f"{profile.title} stands out ({share_words(found)}, against {found.events_reference} of "
                f"{found.feet_reference}), but among {len(ratios.shown)} profiles that could be chance."
            )
    return said


def odds_finding(found: ProfileOutcomes, *, with_ratios: bool = True) -> list[str]:
    title = found.outcome.title
    subject = title if found.outcome.column.name == ULCER_HISTORY else f"The outcome “{in_sentence(title)}”"
    return _finding(found.odds, subject, "odds ratio" if with_ratios else None)


def hazards_finding(found: ProfileOutcomes) -> list[str]:
    return _finding(found.hazards, "A later ulcer", "hazard ratio") if found.hazards else []


def _table(ratios: ProfileRatios, ratio_name: str) -> Table:
    is_adjusted = bool(_adjusted_words(ratios))
    rows: list[list[Cell]] = []
    for profile, found in ratios.shown.items():
        figures = [
            *([_with_interval(ratios.unadjusted[profile])] if is_adjusted else []),
            _with_interval(found),
            "–" if found.p_adjusted is None else p_value(found.p_adjusted).removeprefix("p ").removeprefix("= "),
        ]
        shown = figures if _can_be_shown(found) else ["–"] * len(figures)
        rows.append([f"{profile.number} {profile.name}", share_words(found) or "–", found.people_level, *shown])
    ratio_columns = [f"{ratio_name} (95% interval)", *(["Adjusted"] if is_adjusted else [])]
    return Table(["Profile", "Feet with it", "People", *ratio_columns, "p (Holm)"], rows)


def _notes(result: Profiles, ratios: ProfileRatios) -> list[str]:
    first = next(iter(ratios.shown.values()))
    notes = [f"It rests on {count(first.people, 'person')}; {first.people_lacking or 'none'} lacked a value."]
    unadjusted = next(iter(ratios.unadjusted.values()))
    if _adjusted_words(ratios) and unadjusted.people != first.people:
        notes.append(f"The unadjusted ratios rest on {count(unadjusted.people, 'person')}.")
    profiles_by_note: dict[str, list[int]] = {}
    for profile, found in ratios.shown.items():
        for note in filter(None, (found.reason, *found.notes)):
            profiles_by_note.setdefault(note, []).append(profile.number)
    for note, numbers in profiles_by_note.items():
        notes.append(f"Profile{'s' if len(numbers) > 1 else ''} {listing(numbers)}: {in_sentence(note)}")
    if not all(map(_can_be_shown, ratios.shown.values())):
        notes.append(WITHHELD)
    if sentences.is_unreliable(result):
        notes.append("These are not reliable profiles, so a link to one may not be found again.")
    return notes


def outcome_sections(result: Profiles, found: ProfileOutcomes | None) -> list[Section]:
    if found is None:
        return []
    drawn = {profile: one for profile, one in found.odds.shown.items() if one.p is not None and _can_be_shown(one)}
    notes = ["An odds ratio above 1 means more often than in the other profiles. A link is not a cause."]
    if found.outcome.column.name == ULCER_HISTORY:
        notes.append("An earlier ulcer counts for its own foot where its side is known, and otherwise for both.")
    if found.also_yes:
        notes.append(f"Besides “yes”, {listing(f'“{answer}”' for answer in found.also_yes)} counted as a yes.")
    notes += _notes(result, found.odds)
    if found.follows_only_ulcers:
        notes.append(_NO_FOLLOW_UP)
    named = f"{found.outcome.title}, {_adjustment(found.odds)}"
    sections = [
        Section(
            "Profiles against outcomes",
            odds_finding(found),
            pictures=[[Picture(ratio_forest(drawn, named))]] if drawn else [],
            table=_table(found.odds, "Odds ratio"),
            notes=notes,
        )
    ]
    if found.hazards:
        curves = {profile: curve for profile, curve in found.curves.items() if curve.people >= LEAST_PEOPLE}
        how = "Each foot is followed from its first recording to its next ulcer, or else to the last dated contact."
        how += " Those with no later contact lack a value."
        sections.append(
            Section(
                "Time to an ulcer",
                hazards_finding(found),
                pictures=[[Picture(ulcer_free_curves(curves))]] if curves else [],
                table=_table(found.hazards, "Hazard ratio"),
                notes=[how, *_notes(result, found.hazards)],
            )
        )
    return sections


def ratio_records(ratios: ProfileRatios | None) -> list[dict[str, Any]]:
    """Scripts depend on these names. A `ratio` or `high` that is None beside a p is infinite."""
    records = []
    for profile, found in ratios.shown.items() if ratios else ():
        figures = {
            name.removesuffix("_level").replace("_reference", "_others"): getattr(found, name) for name in _FIELDS
        }
        adjusted_for = ", ".join(found.adjusted_for)
        records.append({"cluster": profile.number, "name": profile.name, **figures, "adjusted_for": adjusted_for})
    return records


def outcome_sheets(found: ProfileOutcomes | None) -> dict[str, Table]:
    if found is None:
        return {}
    sheets = {}
    for title, outcome, ratios in (
        ("Outcomes", found.outcome.title, found.odds),
        ("Time to ulcer", "Later ulcer", found.hazards),
    ):
        if records := ratio_records(ratios):
            sheets[title] = Table(["outcome", *records[0]], [[outcome, *record.values()] for record in records])
    return sheets


def outcomes_as_data(found: ProfileOutcomes) -> dict[str, Any]:
    return {
        "outcome": found.outcome.typed,
        "summary": " ".join([*odds_finding(found), *hazards_finding(found)]),
        "odds_ratios": ratio_records(found.odds),
        "time_to_ulcer": ratio_records(found.hazards),
    }


def outcomes_as_text(result: Profiles, found: ProfileOutcomes) -> str:
    parts = []
    for section in outcome_sections(result, found):
        parts += [" ".join(section.lead), section.table.to_text() if section.table else "", " ".join(section.notes)]
    return "\n\n".join(parts)


def outcome_methods(found: ProfileOutcomes) -> list[str]:
    adjustment = _adjustment(found.odds)
    said = [
        f"The odds of the outcome ({in_sentence(found.outcome.title)}) in each profile's feet were compared with "
        "those in the other profiles by logistic generalised estimating equations clustered by person, or by an exact "
        f"test on people where that model had no stable fit, {adjustment}, "
        "with Holm's correction over profiles."
    ]
    if found.hazards:
        said.append(
            "Time from each foot's first recording to its first later ulcer, censored at the last dated contact, was "
            "described by Kaplan-Meier curves and compared likewise by Cox regression with errors clustered by person."
        )
    return said
