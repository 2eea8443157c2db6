"""Which group is the volunteers, and which the patients. Groups keep the names that their sheet gave them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from plantar_dash.model.participant import PATIENT, VOLUNTEER, Participant
from plantar_dash.model.wording import words_in

# What staff choose when no group is the volunteers, as in a trial whose control arm is patients.
NOBODY = ""

_HEALTHY = re.compile(r"volunteers?|healthy|hcs?|normals?|gesund(e[nr]?)?|freiwillige[nr]?")
_CONTROL = re.compile(r"controls?(group)?|ctrls?|ctl|cg|co|kg|kontroll(en?|gruppe|personen)?|vergleichsgruppe")
_NO_DIABETES = re.compile(r"\b(non?|not|without|nicht|ohne|kein)[\W_]*(diabet\w*|dm\b)")
# Words that may stand beside those. Any other, as in "diabetic controls" or "poor control", changes the meaning.
_NEUTRAL = re.compile(
    r"groups?|gruppe|subjects?|participants?|people|persons?|adults?|proband(en)?|personen"
    r"|age|sex|and|matched|young(er)?|old(er)?|elderly"
)


@dataclass(frozen=True)
class Groups:
    """`names` has the patients, the volunteers, then the rest."""

    names: list[str]
    patients: str | None
    volunteers: str | None

    def called(self, typed: str) -> str | None:
        """The group of this name, or the one that "volunteers" or "controls" stands for."""
        if typed in self.names:
            return typed
        wanted = typed.strip().casefold()
        by_spelling = {name.casefold(): name for name in self.names}
        if wanted in by_spelling:
            return by_spelling[wanted]
        singular = by_spelling.get(wanted.removesuffix("s"))
        if wanted.removesuffix("s") == VOLUNTEER:
            return self.volunteers or singular
        if wanted.startswith("control"):
            return singular or self.volunteers
        return singular


def _likeness(name: str) -> int:
    """How plainly a name means volunteers; 0 is not at all. Controls can be patients, so "healthy" outranks them."""
    if name == VOLUNTEER:
        return 3
    words = words_in(_NO_DIABETES.sub("healthy", name.casefold()))
    telling = [word for word in words if not _NEUTRAL.fullmatch(word)]
    if not telling or not all(_HEALTHY.fullmatch(word) or _CONTROL.fullmatch(word) for word in telling):
        return 0
    return 2 if any(map(_HEALTHY.fullmatch, telling)) else 1


def _volunteers(names: set[str], chosen: str | None) -> str | None:
    if chosen is not None:
        return next((name for name in sorted(names) if name.casefold() == chosen.casefold()), None)
    best = max(map(_likeness, names), default=0)
    candidates = [name for name in names if best and _likeness(name) == best]
    return candidates[0] if len(candidates) == 1 else None


def _patients(names: set[str], volunteers: str | None) -> str | None:
    others = names - {volunteers}
    if PATIENT in others:
        return PATIENT
    return others.pop() if volunteers and len(others) == 1 else None


def groups_among(people: Iterable[Participant], chosen_volunteers: str | None) -> Groups:
    """Where staff have chosen nothing the names decide, unless two fit equally well."""
    names = {person.group for person in people if person.group}
    volunteers = _volunteers(names, chosen_volunteers)
    patients = _patients(names, volunteers)
    in_order = sorted(names, key=lambda name: (name != patients, name != volunteers, name))
    return Groups(in_order, patients, volunteers)
