"""What a dashboard does just after its start, so that nobody's first visit to a page waits for it."""

import gc
import importlib

from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.measures import measuring
from plantar_dash.analyses.measures.choosing import study_feet
from plantar_dash.analyses.person import volunteers
from plantar_dash.analyses.person.listing import list_profiles
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.outcomes.testing import outcomes_to_report
from plantar_dash.pipeline.cohort import study_sets
from plantar_dash.pipeline.progress import words_for
from plantar_dash.pipeline.references import usable_in_use
from plantar_dash.pipeline.roster import roster
from plantar_dash.study.store import Study


def _read_ahead(study: Study) -> None:
    """The study keeps all of this, in memory or in its catalogue."""
    members = roster(study)
    attention.read(study, members)
    list_profiles(study, members)
    for recording_set, _ in study_sets(study):
        measuring.cached_means(study, study_feet(study).of_set(recording_set), recording_set)
    for reference in usable_in_use(study, PROFILES.name):
        if reference.result:
            outcomes_to_report(PROFILES.open(study, reference.result))
    for recording_set, _ in study_sets(study):
        volunteers.measure_ahead(study, recording_set)


def get_ready(study: Study) -> None:
    """For a thread of its own."""
    importlib.import_module("plantar_dash.web.warm")
    try:
        _read_ahead(study)
    except Exception as error:  # The page that meets it too will say so.
        words_for(error)
    finally:
        study.close()
    gc.freeze()  # Or every full collection would walk the libraries and the study, and hold a page up.
