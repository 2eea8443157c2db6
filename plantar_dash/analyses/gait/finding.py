"""From walks, or tables of their features, to stored gait models; and placing new steps with them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from plantar_dash.analyses.gait.method import models
from plantar_dash.analyses.gait.method.models import GroupTest, Identification, Models
from plantar_dash.analyses.gait.method.settings import GaitMethod
from plantar_dash.analyses.gait.method.steps import BOX, GaitSteps, walk
from plantar_dash.demo import cop_tables
from plantar_dash.model.arrays import Floats, Ints, Mask, fingerprint
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import SIDES, Entry, Label, RecordingSet, Samples, Signal, StepTable
from plantar_dash.model.wording import count
from plantar_dash.numerics.bouts import with_bouts
from plantar_dash.pipeline.cohort import Cohort, LeftOut, Selection, reason_left_out, select, sets_by_recordings
from plantar_dash.pipeline.describing import measure_files
from plantar_dash.pipeline.measuring import measure_each
from plantar_dash.pipeline.progress import Progress, part, silent
from plantar_dash.pipeline.running import Selected
from plantar_dash.study import recordings, results
from plantar_dash.study.store import Study

KIND = "gait"
METHOD_VERSION = 2
MAX_STEPS = 200_000
_KINDS = ("pressure", "steps")
Example = Literal["both", "left", "right"]


@dataclass(frozen=True)
class GaitRequest:
    """`example` names one of the paper's tables, in place of the study's recordings."""

    selection: Selection = field(default_factory=Selection)
    method: GaitMethod = field(default_factory=GaitMethod)
    example: Example | None = None


@dataclass(frozen=True, eq=False)
class Walker:
    """One recording and its steps."""

    entry: Entry
    steps: GaitSteps


@dataclass(frozen=True, eq=False)
class StepSample:
    """The steps that were clustered. `scaled` features are shares of their maxima already."""

    walkers: list[Walker]
    scaled: bool
    mirror_left: bool
    mirror_right: bool = False

    def per_step(self, values: Iterable[object]) -> np.ndarray:
        return np.repeat(np.array(list(values)), [len(walker.steps.features) for walker in self.walkers])

    @cached_property
    def sides(self) -> Ints:
        """As clustered, so after any mirroring: -1 for left, 1 for right, 0 for not known."""
        codes = {"left": 1 if self.mirror_left else -1, "right": -1 if self.mirror_right else 1, None: 0}
        return self.per_step(codes[walker.entry.label.side] for walker in self.walkers)

    @cached_property
    def features(self) -> Floats:
        is_mirrored = {"left": self.mirror_left, "right": self.mirror_right, None: False}
        which = self.per_step(is_mirrored[walker.entry.label.side] for walker in self.walkers)
        stacked = np.vstack([walker.steps.features for walker in self.walkers])
        return models.mirrored(stacked, which, 1 if self.scaled else BOX[1])


@dataclass(frozen=True, eq=False)
class Placed:
    """Steps with their scaled features and their model, from 0. The SVM placed those that were not `clustered`."""

    features: Floats
    memberships: Floats
    labels: Ints
    clustered: Mask

    @property
    def models(self) -> int:
        return int(self.memberships.shape[1])


@dataclass(frozen=True, eq=False)
class Gait:
    request: GaitRequest
    set: RecordingSet
    people: dict[str, Participant]
    sample: StepSample
    models: Models
    names: list[str]
    identification: Identification
    group_test: GroupTest | None
    left_out: list[LeftOut]

    @cached_property
    def memberships(self) -> Floats:
        return self.models.memberships(self.sample.features)

    @cached_property
    def labels(self) -> Ints:
        """Each step's model, from 0."""
        return self.memberships.argmax(axis=1)

    @property
    def placed(self) -> Placed:
        clustered = np.ones(len(self.labels), dtype=bool)
        return Placed(self.sample.features / self.models.scale, self.memberships, self.labels, clustered)

    @property
    def agreement(self) -> float:
        return self.identification.agreement[self.request.method.kernel]


def walking_sets(study: Study) -> list[tuple[RecordingSet, int]]:
    """Largest first. Every row of a table is a step, so it weighs as much as a plate's recording."""
    return study.until_changed("walking sets", lambda: _walking_sets(study))


def _walking_sets(study: Study) -> list[tuple[RecordingSet, int]]:
    weighted = []
    for entry in recordings.parts(recordings.entries(study, _KINDS)):
        if entry.set.activity == "walking":
            weight = entry.samples if entry.kind == "steps" else 1
            weighted += [entry] * weight
    return sets_by_recordings(weighted)


def _from_table(features: Floats) -> GaitSteps:
    unknown_s = np.full(len(features), np.nan)
    return GaitSteps(features.astype(float).round(6), start_s=unknown_s, contact_s=unknown_s)


def steps_of(entry: Entry, samples: Samples, layout: Layout) -> GaitSteps:
    if isinstance(samples, StepTable):
        return _from_table(samples.cop_points)
    signal = with_bouts(samples.require(Signal), entry)
    return walk(signal, layout, entry.label.side, entry.marks).steps


def select_walks(study: Study, request: GaitRequest) -> Selected[GaitRequest]:
    if request.example:
        kind = RecordingSet("published example", "walking", in_shoe=False, synthetic=False, regions=())
        cohort = Cohort(kind, Layout(kind.device, ()), entries=[], people={})
        # The paper's steps are taken as printed, so settings that choose among feet mean nothing here.
        request = GaitRequest(method=replace(request.method, feet="both"), example=request.example)
    elif sets := walking_sets(study):
        cohort = select(study, replace(request.selection, set=request.selection.set or sets[0][0]), _KINDS)
    else:
        raise Refused("The study has no walks. Import walking recordings, or a table of the ten COP features.")
    return Selected(replace(request, selection=replace(request.selection, set=cohort.set)), cohort)


def measure_steps(study: Study, cohort: Cohort, progress: Progress = silent) -> tuple[list[Walker], list[LeftOut]]:
    def stored_steps(entry: Entry, layout: Layout) -> GaitSteps:
        return steps_of(entry, recordings.samples_of(study, entry.id), layout)

    measured = measure_each(study, cohort, fingerprint(KIND, METHOD_VERSION), stored_steps, GaitSteps, progress)
    found = zip(measured.cohort.entries, measured.features, strict=True)
    return [Walker(entry, steps) for entry, steps in found], measured.left_out


def steps_of_person(study: Study, person: Participant, entries: list[Entry]) -> list[Walker]:
    """Of those of these recordings that can be used, whatever their set."""
    usable = [entry for entry in entries if not reason_left_out(entry)]
    if not usable:
        return []
    first = usable[0]
    cohort = Cohort(first.set, Layout(first.set.device, ()), entries=usable, people={first.label.key: person})
    return measure_steps(study, cohort)[0]


def _example_sample(name: Example, kind: RecordingSet) -> StepSample:
    title = f"Table {cop_tables.TABLE_NUMBERS[name]}"
    sides = SIDES if name == "both" else (name,)
    halves = np.split(cop_tables.features(name), len(sides))  # Table 1 has the left feet, and then the right.
    walkers = []
    for side, features in zip(sides, halves, strict=True):
        entry = Entry(
            label=Label(title, side=side),
            set=kind,
            unit=None,
            path=title,
            digest="",
            layout_key="",
            samples=0,
            duration_s=0,
            kind="steps",
        )
        walkers.append(Walker(entry, _from_table(features)))
    return StepSample(walkers, scaled=True, mirror_left=False)


def _sample(study: Study, request: GaitRequest, cohort: Cohort, progress: Progress) -> tuple[StepSample, list[LeftOut]]:
    if request.example:
        return _example_sample(request.example, cohort.set), []
    feet = request.method.feet
    wanted = [entry for entry in cohort.entries if feet not in SIDES or entry.label.side == feet]
    walkers, left_out = measure_steps(study, cohort.only(wanted), progress)
    if not walkers:
        step = f"step of a {feet} foot" if feet in SIDES else "step"
        reason = f"Left out: {left_out[0].entry.file}. {left_out[0].reason}" if left_out else "Add walks."
        raise Refused(f"There is no whole {step} in {cohort.set}. {reason}")
    steps = sum(len(walker.steps.features) for walker in walkers)
    if steps > MAX_STEPS:
        raise Refused(f"There are {steps:,} steps, over the limit of {MAX_STEPS:,}. Take one foot or one group.")
    scaled = walkers[0].entry.kind == "steps" and all(walker.steps.features.max() <= 1 for walker in walkers)
    if feet != "mirrored":
        return StepSample(walkers, scaled=scaled, mirror_left=False), left_out
    # Left feet alone stay as they are; a right foot that is placed later is mirrored to match them.
    has_right = any(walker.entry.label.side == "right" for walker in walkers)
    has_left = any(walker.entry.label.side == "left" for walker in walkers)
    return StepSample(walkers, scaled=scaled, mirror_left=has_right, mirror_right=has_left and not has_right), left_out


def find_models(study: Study, selected: Selected[GaitRequest], progress: Progress) -> Gait:
    request = selected.request
    cohort = selected.cohort
    method = request.method
    sample, left_out = _sample(study, request, cohort, part(progress, 0, 0.4))
    features = sample.features
    scaled = sample.scaled
    clusters = method.clusters or (2 if abs(sample.sides.mean()) == 1 else 4)
    progress(0.4, f"Clustering {count(len(features), 'step')}")
    found = models.find_models(features, clusters, method.seed, scaled=scaled)
    key_of_step = sample.per_step(walker.entry.label.key for walker in sample.walkers)
    keys, people = np.unique(key_of_step, return_inverse=True)
    known = {key: cohort.people[key] for key in keys.tolist() if key in cohort.people}
    progress(0.6, "Cross-validating the identification")
    identified = models.identification(features, found, people, method, scaled=scaled)
    progress(0.8, "Testing against the groups")
    tested = models.group_test(features, people, [person.group for person in known.values()], method, scaled=scaled)
    labels = found.memberships(features).argmax(axis=1)
    names = models.model_names(features, labels, sample.sides, clusters, scaled=scaled)
    return Gait(
        request=request,
        set=cohort.set,
        people=known,
        sample=sample,
        models=found,
        names=names,
        identification=identified,
        group_test=tested,
        left_out=left_out,
    )


def load_gait(study: Study, result_id: int) -> Gait:
    return results.load(study, KIND, result_id, Gait)


def why_not_placeable(entry: Entry, result: Gait) -> str | None:
    feet = result.request.method.feet
    if entry.set != result.set and not (result.request.example and "scaled" in entry.set.device):
        return f"It is of another kind ({entry.set}) than the model ({result.set})."
    if feet in SIDES and entry.label.side != feet:
        return f"The model is of {feet} feet only."
    return entry.quality.unusable


def place_steps(walkers: list[Walker], result: Gait) -> Placed:
    """A step that was clustered keeps its model, wherever it is read from. The SVM places the others."""
    known = result.sample
    features = replace(known, walkers=walkers).features
    labels = models.labels_of_same_steps(known.features, result.labels, features, scaled=known.scaled)
    new = labels < 0
    if new.any():
        method = result.request.method
        labels[new] = models.identify(known.features, result.labels, features[new], method, scaled=known.scaled)
    return Placed(features / result.models.scale, result.models.memberships(features), labels, clustered=~new)


def walkers_in_files(
    study: Study, files: Iterable[tuple[str, Path]], result: Gait, progress: Progress = silent
) -> tuple[list[Walker], list[tuple[str, str]]]:
    """What can be placed with this model, and the path and reason for all else. Nothing is stored."""

    def steps(entry: Entry, samples: Samples, layout: Layout) -> GaitSteps:
        if reason := why_not_placeable(entry.part_or_main("walking"), result):
            raise Refused(reason)
        return steps_of(entry, samples, layout)

    found = measure_files(study, files, steps, progress)
    walkers = [
        Walker(one.entry.part_or_main("walking"), one.outcome)
        for one in found
        if one.entry and isinstance(one.outcome, GaitSteps)
    ]
    return walkers, [(one.path, one.outcome.reason) for one in found if isinstance(one.outcome, Unavailable)]
