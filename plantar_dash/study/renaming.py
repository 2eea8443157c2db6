"""Keeping a name that was corrected to an ID out of labels, and out of results stored before the correction."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry, Label
from plantar_dash.model.wording import words_in

T = TypeVar("T")


def without_former_name(text: str, former: str, participant: str) -> str:
    """A trial or session that was read from a file's name may repeat the name, in any order of its words."""
    words = sorted(words_in(former) - words_in(participant))
    if not words:
        return text
    word = rf"(?<![^\W\d_])(?:{'|'.join(words)})(?![^\W\d_])"
    return re.sub(rf"{word}(?:[\W_]+{word})*", lambda _: participant, text, flags=re.IGNORECASE)


class Renaming:
    """Gives a stored result today's IDs. Its numbers, and people's details at the time, stay as they were.

    A foot that moved between two people who are both still in the study keeps its label: the result is of that mistake.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._in_use = {entry.label.key for entry in entries}
        self._entries = {entry.id: entry for entry in entries if entry.is_renamed}
        self._labels: dict[str, list[Label]] = {}
        for entry in self._entries.values():
            self._note((entry.imported_as or entry.label).key, entry.label)

    def _note(self, former_key: str, label: Label) -> None:
        if former_key not in self._in_use:
            self._labels.setdefault(former_key, []).append(label)

    def applied_to(self, result: T) -> T:
        if not self._entries:
            return result
        # A result may know somebody by an ID between the imported one and today's, so recordings come first.
        result = _mapped(result, self._entry)
        return _mapped(result, self._by_key)

    def _entry(self, part: Any) -> Any:
        if not isinstance(part, Entry):
            return None
        today = self._entries.get(part.id)
        if today is None or today.digest != part.digest:
            return part
        if part.label.key != today.label.key and part.label.key in self._in_use:
            return part
        self._note(part.label.key, today.label)
        texts = {name: getattr(today.label, name) for name in ("participant", "session", "trial")}
        return replace(part, label=replace(part.label, **texts), imported_as=today.imported_as)

    def _by_key(self, part: Any) -> Any:
        if isinstance(part, Entry):  # One that has since been replaced has only its key to go by.
            label = self._label(part.label)
            return part if label is part.label else replace(part, label=label, imported_as=part.label)
        if isinstance(part, Label):
            return self._label(part)
        if isinstance(part, dict) and any(isinstance(value, Participant) for value in part.values()):
            return self._people(part)
        if is_dataclass(part) and getattr(part, "key", None) in self._labels:
            return replace(part, key=self._labels[part.key][0].key)  # type: ignore[type-var, union-attr]
        return None

    def _label(self, label: Label) -> Label:
        if label.key not in self._labels:
            return label
        participant = self._labels[label.key][0].participant
        session = without_former_name(label.session, label.participant, participant)
        trial = without_former_name(label.trial, label.participant, participant)
        return replace(label, participant=participant, session=session, trial=trial)

    def _people(self, people: dict[str, Participant]) -> dict[str, Participant]:
        renamed: dict[str, Participant] = {}
        for key, person in people.items():
            if key not in self._labels:
                renamed[key] = person
            for label in self._labels.get(key, []):
                renamed.setdefault(label.key, replace(person, id=label.participant))
        return renamed


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy in which each part is what `change` gives for it. Where that is None, its own parts are tried."""
    if (changed := change(value)) is not None:
        return changed
    if isinstance(value, list) and value and is_dataclass(value[0]):
        return [_mapped(item, change) for item in value]
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{field.name: _mapped(getattr(value, field.name), change) for field in fields(value)})
    return value
