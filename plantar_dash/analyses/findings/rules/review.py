"""Overdue reviews. They depend on the day, so they are worked out anew each time."""

import calendar
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from plantar_dash.analyses.findings.kinds import Check, Evidence, Finding
from plantar_dash.model.clinic import Event
from plantar_dash.model.groups import groups_among
from plantar_dash.model.wording import date_words
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.study import clinic, events, fittings, volunteers
from plantar_dash.study.store import Study

# By risk category: the long end of each interval in the IWGDF's table of 2019.
MONTHS_BETWEEN_REVIEWS = {0: 12, 1: 12, 2: 6, 3: 3}
_EARLY_BY_AT_MOST = timedelta(days=14)
_HISTORY = Evidence("/participants/history")


def months_after(day: date, months: int) -> date:
    year, month_index = divmod(12 * day.year + day.month - 1 + months, 12)
    _, days_in_month = calendar.monthrange(year, month_index + 1)
    return date(year, month_index + 1, min(day.day, days_in_month))


def _day_in(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text[:10]) if text and "-" in text else None
    except ValueError:
        return None


def _last_seen(member: Member, history: list[Event], today: date) -> date | None:
    """A date in the future is a slip or a device's wrong clock, and must not put a review off."""
    dates = [event.date for event in history if event.kind == "review"]
    # A date in the name of a pressure file is read as its session.
    dates += [entry.label.date or entry.label.session for entry in member.recordings if not entry.marks.excluded]
    return max((day for day in map(_day_in, set(dates)) if day and day <= today), default=None)


def _still_planned(choices: fittings.Choices | None, last_seen: date | None) -> date | None:
    """Somebody who comes a few days early has kept the date. The visit at which it was set does not count."""
    if not (choices and choices.next_review and choices.advised_at):
        return None
    planned = date.fromisoformat(choices.next_review)
    planned_on = datetime.fromisoformat(choices.advised_at).astimezone().date()
    counts_from = min(planned, max(planned - _EARLY_BY_AT_MOST, planned_on + timedelta(days=1)))
    return None if last_seen and last_seen >= counts_from else planned


def judge(risk_category: int | None, last_seen: date | None, planned: date | None, today: date) -> Check:
    """A planned date can bring a review forward, but not put it off beyond the category's interval."""
    due: dict[date, str] = {}
    if risk_category is not None and last_seen:
        months = MONTHS_BETWEEN_REVIEWS[risk_category]
        due[months_after(last_seen, months)] = (
            f"Risk category {risk_category} calls for one within {months} months, and the last review or visit was "
            f"on {date_words(last_seen.isoformat())}."
        )
    if planned:
        due[planned] = "It was planned at the fitting."
    if not due:
        lacking = "No risk category is recorded" if risk_category is None else "No review or visit has a date"
        return Check(gaps=[f"{lacking}, so it is not known when a review is due."])
    first = min(due)
    if today <= first:
        return Check(was_judged=True)
    words = f"A review was due by {date_words(first.isoformat())}. {due[first]}"
    return Check([Finding("review overdue", None, words, _HISTORY, size=(today - first).days)], was_judged=True)


def check_all(study: Study, members: Sequence[Member], today: date) -> dict[str, Check]:
    """By key, and only in a study that follows patients. Volunteers are not followed."""
    if not clinic.settings(study).follows_patients:
        return {}
    history = events.by_participant(study)
    fitted = fittings.by_participant(study)
    groups = groups_among((member.person for member in roster(study)), volunteers.chosen(study))
    checks = {}
    for member in members:
        person = member.person
        if person.withdrawn or (person.group and person.group == groups.volunteers):
            continue
        last_seen = _last_seen(member, history.get(member.key, []), today)
        planned = _still_planned(fitted.get(member.key), last_seen)
        checks[member.key] = judge(person.risk_category, last_seen, planned, today)
    return checks
