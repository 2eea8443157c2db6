"""Which feet an analysis takes."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from plantar_dash.model import masks
from plantar_dash.model.arrays import Ints, fingerprint, to_json
from plantar_dash.model.criteria import Criterion, Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.groups import Groups, groups_among
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.facts import study_facts
from plantar_dash.pipeline.feet import one_trial_each
from plantar_dash.pipeline.filtering.applying import is_by_order, kept_by, sifted
from plantar_dash.pipeline.filtering.words import criterion_words
from plantar_dash.pipeline.flow import IN_STUDY, NOT_WITHDRAWN, Stage, usable_stages
from plantar_dash.study import lines, participants, recordings, volunteers
from plantar_dash.study.store import Study

AnyRequest = TypeVar("AnyRequest")

MAX_FEET = 10_000
_KINDS_IN_WORDS = {
    "pressure": "pressure recordings",
    "steps": "tables of steps",
    "thermogram": "thermograms",
    "sway": "trials of sway",
}


@dataclass(frozen=True)
class Selection:
    """By default the largest set, and everyone in it. `balanced_seed` draws equally many people per group.

    Make `where` with `filtering.typed.checked`, which refuses slips in typing.
    """

    set: RecordingSet | None = None
    groups: tuple[str, ...] = ()
    balanced_seed: int | None = None
    where: Where = ()


def where_of(request: object) -> Where | None:
    """The filter of any analysis's request. None for one that has no selection, and so takes no filter."""
    selection = getattr(request, "selection", None)
    return selection.where if isinstance(selection, Selection) else None


def with_where(request: AnyRequest, where: Where) -> AnyRequest:
    if not where:
        return request
    fields: Any = request
    return cast(AnyRequest, replace(fields, selection=replace(fields.selection, where=where)))


@dataclass(frozen=True)
class LeftOut:
    entry: Entry
    reason: str


def _keys(entries: list[Entry]) -> Iterable[str]:
    return dict.fromkeys(entry.label.key for entry in entries)


@dataclass(frozen=True)
class Cohort:
    """`as_stored` has the people with their hidden columns, for the fingerprint alone. `stages` led to it."""

    set: RecordingSet
    layout: Layout
    entries: list[Entry]
    people: dict[str, Participant]
    left_out: list[LeftOut] = field(default_factory=list)
    withdrawn_feet: int = 0
    as_stored: dict[str, Participant] = field(default_factory=dict, repr=False)
    chosen_volunteers: str | None = None
    mask_sources: dict[int, Entry] = field(default_factory=dict, repr=False)
    stages: list[Stage] = field(default_factory=list, repr=False)

    @cached_property
    def groups(self) -> Groups:
        return groups_among(self.people.values(), self.chosen_volunteers)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any recording or participant, and when one joins or leaves."""
        entries = self._with_those_left_out
        feet = [
            (
                entry.id,
                named_fields(entry.label),
                named_fields(entry.set),
                named_fields(entry.marks),
                *entry.seeds,
                *entry.attached,
                *map(named_fields, entry.loops),
                *filter(None, [entry.stated_activity]),
            )
            for entry in entries
        ]
        people = {key: named_fields(self.as_stored.get(key, person)) for key, person in self.people.items()}
        lost = [entry.id for entry in entries if entry.lost]
        own_ids = {entry.id for entry in entries}
        sources = (self.mask_sources.get(entry.id, entry) for entry in entries)
        masks_from_elsewhere = [masks.basis(source) for source in sources if source.id not in own_ids]
        return fingerprint(feet, people, *lost, *masks_from_elsewhere)

    @property
    def _with_those_left_out(self) -> list[Entry]:
        return [*self.entries, *(foot.entry for foot in self.left_out)]

    @property
    def sources(self) -> list[str]:
        entries = self._with_those_left_out
        return sorted({name for entry in entries for name in (entry.label.key, f"recording {entry.id}")})

    @property
    def person_of_foot(self) -> Ints:
        return np.unique([entry.label.key for entry in self.entries], return_inverse=True)[1]

    def only(self, entries: list[Entry]) -> "Cohort":
        return replace(self, entries=entries, people={key: self.people[key] for key in _keys(entries)})


def _largest_first(sets: Iterable[RecordingSet]) -> list[tuple[RecordingSet, int]]:
    return sorted(Counter(sets).items(), key=lambda item: (-item[1], str(item[0])))


def sets_by_recordings(entries: list[Entry]) -> list[tuple[RecordingSet, int]]:
    """Each set with its number of recordings, largest first."""
    return _largest_first(part.set for part in recordings.parts(entries))


def _set_of_each_foot(entries: Iterable[Entry]) -> Counter[RecordingSet]:
    parts = recordings.parts(entries)
    feet = one_trial_each(part for part in parts if part.kind == "pressure")
    return Counter(part.set for part in [*feet, *(part for part in parts if part.kind != "pressure")])


def sets_by_size(entries: list[Entry]) -> list[tuple[RecordingSet, int]]:
    """Each set with its number of feet, largest first. The trials of one foot's pressure count once."""
    return _largest_first(_set_of_each_foot(entries))


def study_sets(study: Study, kinds: tuple[str, ...] = ("pressure",)) -> list[tuple[RecordingSet, int]]:
    """`sets_by_size` of all the recordings of these kinds."""

    def read() -> list[tuple[RecordingSet, int]]:
        people = lines.by_person(study)
        each = study.kept.each(
            ("sets", kinds), people, lambda key: _set_of_each_foot(one for one in people[key] if one.kind in kinds)
        )
        total = Counter[RecordingSet]()
        for own in filter(None, each.values()):
            total.update(own)
        return _largest_first(total)

    return study.until_changed(("sets", kinds), read)


def _group_called(name: str, groups: Groups) -> str:
    if group := groups.called(name):
        return group
    remedy = (
        f"Choose among {listing(groups.names)}." if groups.names else "Add a participant sheet with a group column."
    )
    raise Refused(f"No recording belongs to a group “{name}”. {remedy}")


def _balanced(people: dict[str, Participant], seed: int) -> set[str]:
    by_group = defaultdict(list)
    for key, person in people.items():
        if person.group:
            by_group[person.group].append(key)
    if len(by_group) < 2:
        raise Refused("A balanced sample needs two groups. Add a participant sheet with a group column.")
    random = np.random.default_rng(seed)
    size = min(map(len, by_group.values()))
    return {keys[i] for _, keys in sorted(by_group.items()) for i in random.permutation(len(keys))[:size]}


def reason_left_out(entry: Entry) -> str | None:
    return f"Excluded: {entry.marks.excluded}" if entry.marks.excluded else entry.quality.unusable


def filter_stages(study: Study, where: Where, entries: list[Entry], among: str) -> list[Stage]:
    """A filter that leaves nothing is refused. `among` says what the entries are."""
    stages = list(sifted(study, where, entries))
    for criterion, stage in zip(sorted(where, key=is_by_order), stages, strict=True):
        if not stage.kept:
            why = " For some, that is not known." if stage.unknown else ""
            words = criterion_words(study, criterion)
            raise Refused(f"Nobody is left after the filter “{words}” among {among}.{why} Widen the filter.")
    return stages


def _usual_set(study: Study, where: Where, everything: list[Entry], kinds: tuple[str, ...]) -> RecordingSet:
    """The largest set of which the filter leaves anything."""
    sets = [one for one, _ in study_sets(study, kinds)]
    if not where:
        return sets[0]
    in_use = [entry for entry in everything if entry.label.key in study_facts(study).details]
    remaining = {entry.set for entry in kept_by(study, where, in_use)}
    return next((one for one in sets if one in remaining), sets[0])


def _of_people(entries: list[Entry], keys: Container[str]) -> list[Entry]:
    return [entry for entry in entries if entry.label.key in keys]


def _chosen_stages(
    study: Study, selection: Selection, entries: list[Entry], people: dict[str, Participant], among: str
) -> list[Stage]:
    """The groups, the filter and the balanced sample, as far as they are asked for."""
    stages = []
    if selection.groups:
        present = groups_among(people.values(), volunteers.chosen(study))
        groups = [_group_called(name, present) for name in selection.groups]
        entries = _of_people(entries, {key for key, person in people.items() if person.group in groups})
        stages.append(Stage(Criterion("group", "=", tuple(groups)), entries))
    if selection.where:
        stages += filter_stages(study, selection.where, entries, among)
        entries = stages[-1].kept
    if selection.balanced_seed is not None:
        remaining = {entry.label.key: people[entry.label.key] for entry in entries}
        stages.append(
            Stage("Drawn for a balanced sample", _of_people(entries, _balanced(remaining, selection.balanced_seed)))
        )
    return stages


def select(study: Study, selection: Selection, kinds: tuple[str, ...] = ("pressure",)) -> Cohort:
    return study.until_changed(("cohort", to_json(selection), kinds), lambda: _selected(study, selection, kinds))


def _selected(study: Study, selection: Selection, kinds: tuple[str, ...]) -> Cohort:
    all_kinds = recordings.entries(study, None)
    everything = recordings.parts(entry for entry in all_kinds if entry.kind in kinds)
    if not everything:
        if not all_kinds:
            raise Refused("The study has no recordings yet. Upload or import some first.")
        wanted = " or ".join(words for kind, words in _KINDS_IN_WORDS.items() if kind in kinds)
        raise Refused(f"This analysis needs {wanted}, and there are none. Add some first.")
    chosen = selection.set or _usual_set(study, selection.where, everything, kinds)
    entries = [entry for entry in everything if entry.set == chosen]
    if not entries:
        raise Refused(f"The study has no recordings of this kind: {chosen}. Choose another set.")
    as_stored = participants.all_as_stored(study)
    known = participants.shown(study, as_stored)
    people = {key: known[key] for key in _keys(entries) if not known[key].withdrawn}
    withdrawn_feet = sum(entry.label.key not in people for entry in entries)
    in_use = [entry for entry in everything if not known[entry.label.key].withdrawn]
    entries = _of_people(entries, people)
    stages = [Stage(IN_STUDY, everything), Stage(NOT_WITHDRAWN, in_use), Stage(f"Of the set “{chosen}”", entries)]
    stages += _chosen_stages(study, selection, entries, people, f"the recordings of “{chosen}”")
    entries = stages[-1].kept
    left_out = [LeftOut(entry, reason) for entry in entries if (reason := reason_left_out(entry))]
    # Results keep the regions alone: a matrix's cells are one person's footprint.
    regions = recordings.layout(study, next(e for e in everything if e.set == chosen).layout_key).regions
    layout = Layout(chosen.device, tuple(replace(region, sensors=()) for region in regions))
    cohort = Cohort(
        set=chosen,
        layout=layout,
        entries=entries,
        people=people,
        left_out=left_out,
        withdrawn_feet=withdrawn_feet,
        as_stored=as_stored,
        chosen_volunteers=volunteers.chosen(study),
        mask_sources=recordings.mask_sources(study),
        stages=[*stages, *usable_stages(entries)],
    )
    return cohort.only([entry for entry in entries if not reason_left_out(entry)])


def other_sets(study: Study, chosen: RecordingSet) -> list[tuple[RecordingSet, int]]:
    """What an analysis of one set leaves out."""
    return [(other, feet) for other, feet in study_sets(study) if other != chosen]


def _searched_text(recording_set: RecordingSet) -> str:
    description = str(recording_set).casefold()
    return description if recording_set.synthetic else f"{description} real"


def set_described_by(study: Study, words: str, among: list[tuple[RecordingSet, int]] | None = None) -> RecordingSet:
    """The set whose description has all these words; "real" is the opposite of "synthetic"."""
    sets = [found for found, _ in among or study_sets(study)]
    wanted = words.casefold().replace(",", " ").split()
    fitting = [found for found in sets if all(word in _searched_text(found) for word in wanted)]
    exact = [found for found in fitting if str(found).casefold() == words.casefold()]
    matches = exact or fitting
    if len(matches) != 1:
        raise Refused(f"“{words}” does not pick out one set. The study has: {'; '.join(map(str, sets)) or 'none'}.")
    return matches[0]
