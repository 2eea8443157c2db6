"""Who the person to erase is: their IDs, the names that they had before, and their recordings."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import msgspec

from plantar_dash.model.mentions import Mentions
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import natural_order
from plantar_dash.pipeline.correcting import require_person
from plantar_dash.readers.encodings import misreadings
from plantar_dash.readers.names import label_from_path
from plantar_dash.study import audit, corrections, participants, recordings, replacements, results
from plantar_dash.study.blanking import ERASED, Blanker
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Identity:
    """`names` are their IDs, since a sheet may have 7 for a recording's 007.

    `former_names` are what their recordings were filed under before, where that is nobody else's.
    `owners` has the owner's key for every recording, replaced ones too. `other_ids` has everybody else's ID by key.
    """

    key: str
    person: Participant
    names: frozenset[str]
    former_names: frozenset[str]
    entries: list[Entry]
    owners: dict[int, str]
    other_ids: dict[str, str]

    @cached_property
    def misread_names(self) -> frozenset[str]:
        """A Windows file may have been imported in one alphabet and be read in another now."""
        spellings = {spelling for name in self.names | self.former_names for spelling in misreadings(name)}
        return frozenset(name for name in spellings if participant_key(name) not in self.other_ids)

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(map(participant_key, self.names | self.former_names | self.misread_names))

    @property
    def recording_ids(self) -> set[int]:
        keys = self.keys
        return {entry_id for entry_id, owner in self.owners.items() if owner in keys}

    @property
    def sources(self) -> set[str]:
        """How results and outcomes list them."""
        return {*self.keys, *map(results.recording_source, self.recording_ids)}

    def is_row_of(self, key: str) -> bool:
        """Whether a sheet's row under this key is theirs, or would be joined to them."""
        if key in self.keys:
            return True
        number = participants.number_of(key)
        return number == participants.number_of(self.key) and number not in map(participants.number_of, self.other_ids)


def _names_by_recording(study: Study, entries: list[Entry]) -> dict[int, set[str]]:
    """Every name that each recording has been filed under, except by a correction that was undone."""
    names = defaultdict(set)
    for entry in entries:
        names[entry.id].add((entry.imported_as or entry.label).participant)
        if entry.kind == "sway":  # A sheet of trials renames these without a correction.
            names[entry.id].add(label_from_path(entry.path).participant)
    for replaced in replacements.listed(study):
        names[replaced.recording].add(replaced.name)
    for correction in corrections.log(study):
        for change in correction.changes:
            if change.field == "participant" and change.after and not correction.undone_at:
                names[int(change.key)].add(msgspec.json.decode(change.after))
    return names


def departed(study: Study) -> dict[str, Participant]:
    """By key, those whom the audit trail names though nothing else of theirs is stored, as after an undone upload.

    An ID that a listed person had before, or theirs in the wrong alphabet, is erased only with that person.
    """
    everyone = participants.everyone(study)
    entries = recordings.entries(study, None)
    in_use = {entry.id for entry in entries}
    in_use |= {replaced.recording for replaced in replacements.listed(study) if replaced.key in everyone}
    filed_under = _names_by_recording(study, entries)
    former = {participant_key(name) for entry_id in in_use for name in filed_under[entry_id]}
    former |= {participant_key(one) for person in everyone.values() for one in misreadings(person.id)}
    keys = audit.subjects(study) - {*everyone, *participants.listed(study), *former}
    return {key: Participant(key, withdrawn=True) for key in sorted(keys, key=natural_order)}


def identify(study: Study, key: str) -> Identity:
    person = departed(study).get(key) or require_person(study, key)
    entries = recordings.entries(study, None)
    names = {person.id}
    if row := participants.sheet_rows(study, entries).get(key):
        names.add(row.id)
    other_ids = {other: one.id for other, one in participants.everyone(study).items() if other != key}
    owners = {replaced.recording: replaced.key for replaced in replacements.listed(study)}
    owners |= {entry.id: entry.label.key for entry in entries}

    holders = defaultdict(set)
    spellings = {}
    for entry_id, filed_under in _names_by_recording(study, entries).items():
        for name in filed_under:
            spellings[participant_key(name)] = name
            # A recording that was replaced may have an owner who has since been renamed.
            if owners.get(entry_id) == key or owners.get(entry_id) in other_ids:
                holders[participant_key(name)].add(owners[entry_id])
    taken = {*other_ids, *participants.listed(study), *map(participant_key, names), ERASED}
    former = {spellings[name] for name, keys in holders.items() if keys == {key} and name not in taken}
    own = [entry for entry in entries if entry.label.key == key]
    return Identity(key, person, frozenset(names), frozenset(former), own, owners, other_ids)


def _renamed(path: str, name: str) -> str:
    """The ID leads the name of the file or of a folder, so the 1 of `1_1_L.csv` goes and its session stays."""
    parts = path.split("/")
    for index in reversed(range(len(parts))):
        renamed = re.sub(rf"(?<!\d){re.escape(name)}(?!\d)", ERASED, parts[index], count=1, flags=re.IGNORECASE)
        if renamed != parts[index]:
            return "/".join([*parts[:index], renamed, *parts[index + 1 :]])
    return path


def _in_other_order(name: str) -> set[str]:
    """Clinics write Ann Smith also as "Smith, Ann" and "Smith Ann"."""
    match = re.fullmatch(r"([^\W\d_]{2,})[ ,_]+([^\W\d_]{2,})", name)
    if not match:
        return set()
    first, second = match.groups()
    return {f"{second} {first}", f"{second}, {first}"}


def blanker_for(who: Identity, paths: Iterable[str], more_ids: Iterable[str]) -> Blanker:
    """`paths` are of all files that the study knows, and `more_ids` of people who are only in waiting files."""
    keys = who.keys
    labels = {path: label_from_path(path) for path in paths}
    renamed = {path: _renamed(path, label.participant) for path, label in labels.items() if label.key in keys}
    # A file called `walk.csv` made "walk" somebody's name for a while, and that word in a note means nobody.
    sought = who.names | {name for name in who.former_names if not (name.isalpha() and name.islower())}
    sought |= who.misread_names
    sought |= {turned for name in sought for turned in _in_other_order(name)}
    others = {*who.other_ids.values(), *more_ids}
    others |= {label.participant for label in labels.values() if re.search(r"\d", label.participant) and label.side}
    return Blanker(Mentions(sought, [name for name in others if participant_key(name) not in keys]), keys, renamed)
