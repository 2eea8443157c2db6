"""Pressure release in the feet of an analysis, or across a study's standing recordings."""

from dataclasses import replace

from plantar_dash.analyses.profiles.features import measure
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.release import FootRelease, Release, compare_release
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.recording import RecordingSet
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Cohort, Selection, select, sets_by_size
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.study import recordings
from plantar_dash.study.store import Study


def standing_sets(study: Study) -> list[tuple[RecordingSet, int]]:
    sets = [item for item in sets_by_size(recordings.entries(study)) if item[0].activity == "standing"]
    if not sets:
        raise Refused("Pressure release is measured in standing, and the study has no standing recordings.")
    return sets


def cohort_of_analysis(study: Study, result: Profiles) -> Cohort:
    """The analysis's own feet, as far as they are still in use, in the groups that it knew."""
    if result.set.activity != "standing":
        raise Refused(f"Pressure release is measured in standing, and this analysis is of {result.set.activity}.")
    owners = {trial.id: result.person(foot) for foot in result.feet for trial in foot.trials}
    whole = select(study, Selection(result.set))
    entries = [entry for entry in whole.entries if entry.id in owners]
    if not entries:
        raise Refused("None of this analysis's recordings is still in use. Run it again.")
    people = {entry.label.key: owners[entry.id] for entry in entries}
    return replace(whole, entries=entries, people=people, left_out=[])


def pressure_release(study: Study, cohort: Cohort, below: float, progress: Progress = silent) -> Release:
    """Release is read from uncleaned values, so no preset changes it."""
    measured = measure(study, cohort, Preprocessing(), progress)
    feet = []
    for entry, foot in zip(measured.cohort.entries, measured.features, strict=True):
        if (overall := foot.release_share(below)) is not None:
            group = cohort.people[entry.label.key].group or NO_GROUP
            feet.append(FootRelease(entry.label.key, group, overall, foot.episode_release(below)))
    if not feet:
        raise Refused("None of these recordings has a standing episode, so there is no release to measure.")
    return compare_release(feet, measured.cohort.groups.names or [NO_GROUP])
