"""Keeping each person's checks up to date. A check is repeated only when something that it rests on has changed.

The rules are imported when they are first needed, since their libraries take longer to load than findings to read.
"""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from plantar_dash import __version__
from plantar_dash.analyses.findings.kinds import Check
from plantar_dash.model.arrays import fingerprint, from_json, to_json
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.pipeline.progress import Progress, silent, words_for
from plantar_dash.pipeline.references import PROFILES, usable_in_use
from plantar_dash.pipeline.roster import Member, once_per_member
from plantar_dash.study import clinic, events, findings, fittings, sites
from plantar_dash.study.recordings import FEW_PEOPLE
from plantar_dash.study.store import Study

METHOD_VERSION = 4
_PEOPLE_AT_ONCE = 50

# For one person: the recordings that a subject is about, and all else that its outcome depends on.
_Inputs = Callable[[Member], tuple[list[Entry], object]]


@once_per_member
def _sets_of_parts(member: Member) -> list[RecordingSet]:
    return [part.set for entry in member.entries for part in entry.parts]


def _temperature_inputs(study: Study) -> _Inputs:
    history = events.by_participant(study)

    def inputs(member: Member) -> tuple[list[Entry], object]:
        amputations = [event for event in history.get(member.key, []) if event.kind == "amputation"]
        return member.of_kind("thermogram"), amputations

    return inputs


def _pressure_inputs(study: Study) -> _Inputs:
    settings = clinic.settings(study)
    fitted = fittings.by_participant(study)
    marked = sites.by_participant(study)
    history = events.by_participant(study)

    def inputs(member: Member) -> tuple[list[Entry], object]:
        has_walked = any(own.activity == "walking" for own in _sets_of_parts(member))
        own_events = [event for event in history.get(member.key, []) if event.kind != "review"]
        rest = settings.limit_kpa, settings.fall, marked.get(member.key), own_events, fitted.get(member.key)
        return member.entries if has_walked else [], rest

    return inputs


def _profile_inputs(study: Study) -> _Inputs:
    in_use = {reference.set: reference.result for reference in usable_in_use(study, PROFILES)}

    def inputs(member: Member) -> tuple[list[Entry], object]:
        results = [in_use[own] for own in _sets_of_parts(member) if own in in_use]
        return member.entries if results else [], results

    return inputs


@dataclass(frozen=True)
class Subject:
    """`name` is that of its module in `rules`. More people than `most_at_once` would hold a page up.

    One that `takes_cohort` compares a person with a result of everybody, which a running dashboard has in memory.
    """

    name: str
    inputs: Callable[[Study], _Inputs]
    most_at_once: int
    takes_cohort: bool = False


SUBJECTS = [
    Subject("temperature", _temperature_inputs, most_at_once=10),
    Subject("pressure", _pressure_inputs, most_at_once=25),
    Subject("profile", _profile_inputs, most_at_once=100, takes_cohort=True),
]


@dataclass(frozen=True)
class Slot:
    """One subject that one person has recordings for. `check` is None until it is checked as things stand."""

    member: Member
    subject: Subject
    entries: list[Entry]
    basis: str
    check: Check | None


def _slot(member: Member, subject: Subject, entries: list[Entry], rest: object, stored: tuple[str, str]) -> Slot:
    basis = fingerprint(METHOD_VERSION, __version__, entries, rest)
    stored_basis, data = stored
    return Slot(member, subject, entries, basis, from_json(data, Check) if stored_basis == basis else None)


def slots(study: Study, members: Sequence[Member], subjects: Sequence[Subject] = SUBJECTS) -> list[Slot]:
    """Those who have withdrawn have none."""
    stored = findings.checks(study, [member.key for member in members])
    inputs = {}
    for subject in subjects:
        inputs_of = subject.inputs(study)
        for member in members:
            entries, rest = inputs_of(member)
            if entries and not member.person.withdrawn:
                place = (member.key, subject.name)
                inputs[place] = member, subject, entries, rest, stored.get(place, ("", ""))
    if len(members) <= FEW_PEOPLE:  # They must not take the place of everybody's in memory.
        return [_slot(*own) for own in inputs.values()]
    # Members that differ only in their files' named folders count as equal, and their fingerprints do not.
    compared = {place: (id(own[0]), *own) for place, own in inputs.items()}
    return list(study.kept.each("slots", compared, lambda place: _slot(*inputs[place])).values())


def _checked(study: Study, subject: Subject, members: list[Member]) -> list[Check]:
    """One person's odd recording must not hide everybody's findings."""
    rules = import_module(f"{__package__}.rules.{subject.name}")
    try:
        return list(rules.check_each(study, members))
    except (OSError, sqlite3.Error):  # These pass, so they must not be kept as an outcome.
        raise
    except Exception as error:
        if len(members) > 1:
            return [check for member in members for check in _checked(study, subject, [member])]
        words_for(error)  # It logs a fault. Its words could name a file, so they are not kept.
        return [Check(gaps=[f"The {subject.name} rules failed on these recordings. Look at them directly."])]


def refresh(
    study: Study,
    members: Sequence[Member],
    progress: Progress = silent,
    *,
    subjects: Sequence[Subject] = SUBJECTS,
) -> None:
    check(study, slots(study, members, subjects), progress)


def check(study: Study, every: Sequence[Slot], progress: Progress = silent, *, quick: bool = False) -> None:
    """Those that are not checked yet. With `quick`, a subject that too many people wait for is left to a job."""
    waiting = [slot for slot in every if slot.check is None]
    done = 0
    for subject in SUBJECTS:
        own = [slot for slot in waiting if slot.subject is subject]
        if quick and len(own) > subject.most_at_once:
            continue
        for start in range(0, len(own), _PEOPLE_AT_ONCE):
            batch = own[start : start + _PEOPLE_AT_ONCE]
            progress(done / len(waiting), f"Checking {subject.name} for findings: {start + 1:,} of {len(own):,}")
            checks = _checked(study, subject, [slot.member for slot in batch])
            rows = []
            for slot, outcome in zip(batch, checks, strict=True):
                ids = to_json([entry.id for entry in slot.entries])
                rows.append((slot.member.key, subject.name, ids, slot.basis, to_json(outcome)))
            findings.keep_checks(study, rows)
            done += len(batch)
