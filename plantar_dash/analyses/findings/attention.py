"""Everybody's findings as they stand now. Pages, the command and the API all read them here."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from plantar_dash.analyses.findings import checking
from plantar_dash.analyses.findings.kinds import Check, Finding
from plantar_dash.analyses.findings.rules import review
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.pipeline.roster import Member, once_per_member, recorded_members, roster
from plantar_dash.study import findings, outcomes
from plantar_dash.study.findings import Seen
from plantar_dash.study.recordings import FEW_PEOPLE
from plantar_dash.study.store import Study

JOB = "findings"
LONGEST_NOTE = 300


@dataclass(frozen=True)
class Raised:
    """A finding of one person. `seen_before` is the last note on its topic, from before new data came."""

    member: Member
    finding: Finding
    mark: str
    seen: Seen | None
    seen_before: Seen | None


@dataclass
class Standing:
    """One person's findings, most urgent first. `judged` and `waiting` name subjects."""

    member: Member
    raised: list[Raised] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    judged: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)

    @property
    def open(self) -> list[Raised]:
        return [one for one in self.raised if not one.seen]

    @property
    def seen(self) -> list[Raised]:
        return [one for one in self.raised if one.seen]


@dataclass(frozen=True)
class Attention:
    """Of everybody who has not withdrawn."""

    people: list[Standing]

    @cached_property
    def needing(self) -> list[Standing]:
        """Most urgent first."""
        return sorted((one for one in self.people if one.open), key=lambda one: _urgency(one.open[0]))

    @property
    def open(self) -> list[Raised]:
        return sorted((raised for one in self.people for raised in one.open), key=_urgency)

    @property
    def seen(self) -> list[Raised]:
        return sorted((raised for one in self.people for raised in one.seen), key=_urgency)

    @property
    def waiting(self) -> list[Standing]:
        return [one for one in self.people if one.waiting]

    @property
    def with_gaps(self) -> list[Standing]:
        return [one for one in self.people if one.gaps]

    @property
    def unjudged(self) -> list[Standing]:
        """Those of whom no rule can say anything."""
        return [one for one in self.people if not (one.judged or one.raised or one.waiting)]

    @property
    def judged_by_subject(self) -> Counter[str]:
        return Counter(subject for one in self.people for subject in one.judged)

    @property
    def is_synthetic(self) -> bool:
        return any(entry.set.synthetic for one in self.people for entry in one.member.recordings)


def _urgency(raised: Raised) -> tuple[int, int, float]:
    """By the kind, then by the person's risk category, then by how far the rule is exceeded."""
    rank, size = raised.finding.urgency
    return rank, -(raised.member.person.risk_category or 0), size


def _topic(finding: Finding) -> str:
    return f"{finding.kind} {finding.side}"


@once_per_member
def _recording_ids(member: Member) -> list[int]:
    return sorted(entry.id for entry in member.recordings)


def _mark(member: Member, finding: Finding) -> str:
    """It changes with any new recording of the person and with what the finding says, but not with their ID."""
    return fingerprint(_recording_ids(member) or member.key, _topic(finding), finding.words)


def read(study: Study, members: Sequence[Member], today: date | None = None) -> Attention:
    """From the stored checks. Whoever's are out of date is `waiting`."""
    return _from_slots(study, members, checking.slots(study, members), today)


def read_after_quick_checks(study: Study, members: Sequence[Member]) -> Attention:
    """For pages. Many checks at once are left `waiting`."""
    slots = checking.slots(study, members)
    if all(slot.check for slot in slots):
        return _from_slots(study, members, slots)
    with suppress(OSError, sqlite3.OperationalError):  # A full or read-only study still shows what was checked.
        checking.check(study, slots, quick=True)
    return read(study, members)


def _from_slots(
    study: Study, members: Sequence[Member], slots: Sequence[checking.Slot], today: date | None = None
) -> Attention:
    people = {member.key: Standing(member) for member in members if not member.person.withdrawn}
    checks: dict[str, dict[str, Check]] = defaultdict(dict)
    for slot in slots:
        if slot.check is None:
            people[slot.member.key].waiting.append(slot.subject.name)
        else:
            checks[slot.member.key][slot.subject.name] = slot.check
    for key, check in review.check_all(study, members, today or date.today()).items():
        checks[key]["review"] = check

    notes = findings.seen(study)
    by_mark = {note.mark: note for note in notes}
    by_topic = {(note.key, note.topic): note for note in notes}
    for key, standing in people.items():
        for subject, check in checks[key].items():
            standing.gaps += check.gaps
            if check.was_judged:
                standing.judged.append(subject)
            for finding in check.findings:
                mark = _mark(standing.member, finding)
                before = None if mark in by_mark else by_topic.get((key, _topic(finding)))
                standing.raised.append(Raised(standing.member, finding, mark, by_mark.get(mark), before))
        standing.raised.sort(key=_urgency)
    return Attention(list(people.values()))


def refresh(study: Study, progress: Progress = silent) -> None:
    checking.refresh(study, roster(study), progress)


def refresh_since(study: Study, outcome_id: int, progress: Progress = silent) -> None:
    """Of the people in the files after this outcome. For a few it takes no longer as the study grows.

    Whatever else is out of date is checked when the findings are next read.
    """
    keys = outcomes.people_since(study, outcome_id)
    if len(keys) > FEW_PEOPLE:
        refresh(study, progress)
        return
    subjects = [subject for subject in checking.SUBJECTS if not subject.takes_cohort]
    checking.refresh(study, recorded_members(study, keys), progress, subjects=subjects)


def current(study: Study, progress: Progress = silent) -> Attention:
    """Of everybody, however long the checks take."""
    refresh(study, progress)
    return read(study, roster(study))


def of_member(study: Study, member: Member) -> Standing:
    checking.refresh(study, [member])
    people = read(study, [member]).people
    return people[0] if people else Standing(member)


def mark_seen(study: Study, member: Member, mark: str, note: str) -> None:
    """`mark` is that of the finding as it was shown, so nobody can sign off what they have not read."""
    if len(note := note.strip()) > LONGEST_NOTE:
        raise Refused(f"The note can have up to {LONGEST_NOTE} characters. Shorten it.")
    checking.refresh(study, [member])
    with study.transaction():
        raised = [one for standing in read(study, [member]).people for one in standing.raised if one.mark == mark]
        if not raised:
            raise Refused("This finding has changed since the page was drawn, so it was not marked. Reload the page.")
        if seen := raised[0].seen:
            raise Refused(f"{seen.who} has already marked this finding as seen, so your note was not saved.")
        findings.mark_seen(study, mark, member.key, _topic(raised[0].finding), note)
