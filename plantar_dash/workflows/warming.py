"""The temperature channels of a cohort's insoles."""

from dataclasses import dataclass, field, replace

from plantar_dash.analysis.thermal.warming import Warming, warming
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.methods import METHOD_VERSIONS
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.model.wording import count
from plantar_dash.study import recordings, results
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import LeftOut, Selection, select, sets_by_size
from plantar_dash.workflows.measuring import measure_each
from plantar_dash.workflows.progress import Progress, silent

KIND = "warming"


@dataclass(frozen=True)
class WarmingRequest:
    selection: Selection = field(default_factory=Selection)


@dataclass(frozen=True, eq=False)
class WarmingFoot:
    entry: Entry
    warming: Warming


@dataclass(frozen=True, eq=False)
class InsoleTemperatures:
    request: WarmingRequest
    set: RecordingSet
    people: dict[str, Participant]
    feet: list[WarmingFoot]
    left_out: list[LeftOut]
    chosen_volunteers: str | None = None


def sets_with_temperatures(study: Study) -> list[tuple[RecordingSet, int]]:
    standing = (entry for entry in recordings.entries(study) if entry.set.activity == "standing")
    return sets_by_size([entry for entry in standing if entry.has_temperature])


def measure_warming(study: Study, request: WarmingRequest, progress: Progress = silent) -> int:
    if not (sets := sets_with_temperatures(study)):
        raise Refused("No standing recording has temperature channels, such as a column “D1 temperature [°C]”.")
    request = WarmingRequest(replace(request.selection, set=request.selection.set or sets[0][0]))
    cohort = select(study, request.selection)
    if earlier := results.reuse(study, KIND, request, cohort.fingerprint):
        return earlier

    def stored_warming(entry: Entry, layout: Layout) -> Warming:
        return warming(recordings.signal(study, entry.id), layout, entry.marks)

    measured = measure_each(study, cohort, fingerprint(KIND, METHOD_VERSIONS[KIND]), stored_warming, Warming, progress)
    if not measured.features:
        raise Refused(f"No recording's temperatures can be used.{measured.example_left_out}")
    feet = list(map(WarmingFoot, measured.cohort.entries, measured.features))
    result = InsoleTemperatures(request, cohort.set, measured.cohort.people, feet, measured.left_out)
    return results.add(study, KIND, request, cohort.fingerprint, count(len(feet), "foot"), result, cohort.sources)
