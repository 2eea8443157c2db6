"""The temperature channels of a cohort's insoles."""

from dataclasses import dataclass, field, replace

from plantar_dash.analyses.thermal.method.warming import Warming, warming
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.numerics.bouts import with_bouts
from plantar_dash.pipeline.cohort import LeftOut, Selection, select, sets_by_size
from plantar_dash.pipeline.measuring import measure_each
from plantar_dash.pipeline.progress import Progress
from plantar_dash.pipeline.running import Selected
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

KIND = "warming"
METHOD_VERSION = 2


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
    parts = recordings.parts(recordings.entries(study))
    standing = (entry for entry in parts if entry.set.activity == "standing")
    return sets_by_size([entry for entry in standing if entry.has_temperature])


def select_insoles(study: Study, request: WarmingRequest) -> Selected[WarmingRequest]:
    sets = sets_with_temperatures(study)
    if not sets:
        raise Refused("No standing recording has temperature channels, such as a column “D1 temperature [°C]”.")
    request = WarmingRequest(replace(request.selection, set=request.selection.set or sets[0][0]))
    return Selected(request, select(study, request.selection))


def measure_warming(study: Study, selected: Selected[WarmingRequest], progress: Progress) -> InsoleTemperatures:
    cohort = selected.cohort

    def stored_warming(entry: Entry, layout: Layout) -> Warming:
        signal = with_bouts(recordings.signal(study, entry.id), entry)
        return warming(signal, layout, entry.marks)

    measured = measure_each(study, cohort, fingerprint(KIND, METHOD_VERSION), stored_warming, Warming, progress)
    if not measured.features:
        raise Refused(f"No recording's temperatures can be used.{measured.example_left_out}")
    feet = list(map(WarmingFoot, measured.cohort.entries, measured.features))
    return InsoleTemperatures(selected.request, cohort.set, measured.cohort.people, feet, measured.left_out)
