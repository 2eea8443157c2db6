"""The one way to run an analysis. It owns reuse, storage, staleness and the list of people that a result rests on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.flow import Flow
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.cohort import Cohort
from plantar_dash.pipeline.flow import flow_of
from plantar_dash.pipeline.progress import part, silent
from plantar_dash.pipeline.references import named
from plantar_dash.study import references, results
from plantar_dash.study.reference_sets import suits_participants
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study

Request = TypeVar("Request")
Result = TypeVar("Result")

OLDER_METHOD = "The method has been improved since this was computed."
CHANGED_DATA = "Recordings or participant details have changed since this was computed."


@dataclass(frozen=True)
class Selected(Generic[Request]):
    """What a request takes from the study today.

    `request` has its open choices filled in, so that it keeps its meaning when another set becomes the largest.
    `inputs` takes the place of the cohort's fingerprint where the result depends on more than the cohort.
    """

    request: Request
    cohort: Cohort
    inputs: str | None = None

    @property
    def fingerprint(self) -> str:
        return self.inputs or self.cohort.fingerprint


class Computation(ABC, Generic[Request, Result]):
    """The part of an analysis that `run` needs. Its request and result are frozen dataclasses, stored as JSON.

    Raise `method_version` whenever a change alters the answer for some recording. Stored results then show as out of
    date, and are not used again.
    """

    name: str
    method_version: int
    request_type: type[Request]
    result_type: type[Result]

    @abstractmethod
    def select(self, study: Study, request: Request) -> Selected[Request]:
        """From the catalogue alone, since every page asks this to see whether a result is out of date."""

    @abstractmethod
    def compute(self, study: Study, selected: Selected[Request], progress: Progress) -> Result: ...

    @abstractmethod
    def summary(self, result: Result) -> str:
        """A few words for lists of results. They name nobody."""

    def analysed(self, result: Result) -> list[Entry] | None:
        """The recordings that the result rests on, where computing may leave out some of the cohort's."""
        return None

    def flow(self, study: Study, selected: Selected[Request], result: Result) -> Flow:
        analysed = self.analysed(result)
        return flow_of(selected.cohort.stages, selected.cohort.entries if analysed is None else analysed)

    def is_quick(self, study: Study, selected: Selected[Request]) -> bool:
        """Whether computing takes less time than starting a job would."""
        return False

    def why_not_savable(self, result: Result) -> str | None:
        """What keeps this result from being saved under a name, as a reference or a model."""
        return None


class ReviewedComputation(Computation[Request, Result]):
    """One whose result is stored before a slow review, so that cancelling the review keeps it."""

    @abstractmethod
    def is_reviewed(self, result: Result) -> bool: ...

    @abstractmethod
    def review(self, study: Study, selected: Selected[Request], result: Result, progress: Progress) -> Result: ...

    def is_quick_to_review(self, study: Study, selected: Selected[Request], result: Result) -> bool:
        return False


def _key(computation: Computation[Request, Result], selected: Selected[Request]) -> results.Key:
    return results.Key(
        kind=computation.name,
        method_version=computation.method_version,
        request=to_json(selected.request),
        fingerprint=selected.fingerprint,
    )


def _stored_or_computed(
    study: Study, computation: Computation[Request, Result], selected: Selected[Request], progress: Progress
) -> int:
    key = _key(computation, selected)
    if earlier := results.reuse(study, key):
        # People whom the filter leaves out may have joined the study since.
        results.keep_flow(study, earlier, computation.flow(study, selected, load(study, computation, earlier)))
        return earlier
    result = computation.compute(study, selected, progress)
    flow = computation.flow(study, selected, result)
    with study.transaction():
        if meanwhile := results.reuse(study, key):  # A double click, or a colleague, asked for the same.
            return meanwhile
        result_id = results.add(study, key, computation.summary(result), result, selected.cohort.sources)
        results.keep_flow(study, result_id, flow)
    return result_id


def _review(
    study: Study,
    computation: ReviewedComputation[Request, Result],
    selected: Selected[Request],
    result_id: int,
    progress: Progress,
) -> None:
    result = load(study, computation, result_id)
    if not computation.is_reviewed(result):
        result = computation.review(study, selected, result, progress)
        results.complete(study, result_id, computation.summary(result), result)


def run(
    study: Study,
    computation: Computation[Request, Result],
    request: Request,
    progress: Progress = silent,
    *,
    review: bool = True,
) -> int:
    """Returns the id of the stored result, which is an earlier one if request, data and method are the same."""
    selected = computation.select(study, request)  # Once, since others may upload while this runs.
    if not (review and isinstance(computation, ReviewedComputation)):
        return _stored_or_computed(study, computation, selected, progress)
    result_id = _stored_or_computed(study, computation, selected, part(progress, 0, 0.5))
    _review(study, computation, selected, result_id, part(progress, 0.5, 1))
    return result_id


def run_if_quick(study: Study, computation: Computation[Request, Result], request: Request) -> int | None:
    """As `run`, but None where the work is worth a job."""
    selected = computation.select(study, request)
    if not results.identical(study, _key(computation, selected)) and not computation.is_quick(study, selected):
        return None
    result_id = _stored_or_computed(study, computation, selected, silent)
    if isinstance(computation, ReviewedComputation):
        result = load(study, computation, result_id)
        if computation.is_reviewed(result):
            return result_id
        if not computation.is_quick_to_review(study, selected, result):
            return None
        _review(study, computation, selected, result_id, silent)
    return result_id


def load(study: Study, computation: Computation[Request, Result], result_id: int) -> Result:
    return results.load(study, computation.name, result_id, computation.result_type)


def request_of(computation: Computation[Request, Result], stored: Stored) -> Request:
    return from_json(stored.request, computation.request_type)


def why_out_of_date(study: Study, computation: Computation[Request, Result], stored: Stored) -> str | None:
    if stored.method_version != computation.method_version:
        return OLDER_METHOD
    return study.until_changed(("out of date", stored.id), lambda: _why_other_data(study, computation, stored))


def _why_other_data(study: Study, computation: Computation[Request, Result], stored: Stored) -> str | None:
    try:
        selected = computation.select(study, request_of(computation, stored))
    except Refused:
        return CHANGED_DATA
    return None if selected.fingerprint == stored.fingerprint else CHANGED_DATA


def _save_version(study: Study, computation: Computation[Request, Result], result_id: int, name: str) -> None:
    if reason := computation.why_not_savable(load(study, computation, result_id)):
        raise Refused(f"There is nothing to save as “{name}”. {reason}")
    references.save(study, result_id, name)


def save(study: Study, computation: Computation[Request, Result], result_id: int, name: str) -> None:
    """Freeze a result under a name, and put it in use for participants. A name that is taken gets a new version."""
    with study.transaction():
        _save_version(study, computation, result_id, name)
        if suits_participants(named(study, name, computation.name).request):
            references.use(study, result_id, name)


def rebuild(study: Study, computation: Computation[Request, Result], name: str, progress: Progress = silent) -> int:
    """What was saved under this name, with the same settings on today's recordings, as the next version."""
    request = from_json(named(study, name, computation.name).request, computation.request_type)
    result_id = run(study, computation, request, progress)
    _save_version(study, computation, result_id, name)
    return result_id
