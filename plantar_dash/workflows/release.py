"""Pressure release across a study's standing recordings."""

from plantar_dash.analysis.profiles.release import FootRelease, Release, compare_release
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.recording import RecordingSet
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import Selection, group_names, select, sets_by_size
from plantar_dash.workflows.preprocessing import measure
from plantar_dash.workflows.progress import Progress, silent


def standing_sets(study: Study) -> list[tuple[RecordingSet, int]]:
    sets = [item for item in sets_by_size(recordings.entries(study)) if item[0].activity == "standing"]
    if not sets:
        raise Refused("Pressure release is measured in standing, and the study has no standing recordings.")
    return sets


def pressure_release(study: Study, kind: RecordingSet, below: float, progress: Progress = silent) -> Release:
    """Release is read from uncleaned values, so no preset changes it."""
    measured = measure(study, select(study, Selection(kind)), Preprocessing(), progress)
    people, feet = measured.cohort.people, []
    for entry, foot in zip(measured.cohort.entries, measured.features, strict=True):
        if (overall := foot.release_share(below)) is not None:
            group = people[entry.label.key].group or NO_GROUP
            feet.append(FootRelease(entry.label.key, group, overall, foot.episode_release(below)))
    if not feet:
        raise Refused("None of these recordings has a standing episode, so there is no release to measure.")
    return compare_release(feet, group_names(people) or [NO_GROUP])
