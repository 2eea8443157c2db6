"""The parts of the dashboard, in the order of the sidebar."""

from plantar_dash import analyses
from plantar_dash.analyses.offloading.pages import fitting
from plantar_dash.ui.navigation import Part
from plantar_dash.ui.plain_page import plain_part
from plantar_dash.web.pages import (
    accounts,
    audit,
    correct,
    deletion,
    details,
    follow_up,
    history,
    log,
    manuscript,
    mapping,
    markers,
    mask,
    overview,
    participants,
    password,
    person,
    preprocessing,
    sessions,
    settings,
    sheet_mapping,
    stored_file,
    upload,
    upload_log,
    walking,
)

_STUDY_FOLDERS = ("measures", "profiles", "differences", "talk")


def _parts_of(folder: str) -> list[Part]:
    if pages := analyses.module_in(folder, "pages.parts"):
        return list(pages.PARTS)
    return [plain_part(analysis) for analysis in analyses.in_folder(folder)]


_PEOPLE = [
    Part("Overview", "house", tabs={"Overview": overview}, more_pages=[password, manuscript]),
    Part("Participants", "people", tabs={"People": participants, "Sessions": sessions, "Corrections": log}),
    Part(
        "Participant",
        None,
        tabs={
            "Feet": person,
            "Fitting": fitting,
            "Walking": walking,
            "Follow-up": follow_up,
            "History": history,
            "Details and withdrawal": details,
        },
    ),
]
_STUDY = [
    Part(
        "Upload",
        "upload",
        tabs={"Upload": upload},
        more_pages=[mapping, markers, sheet_mapping, upload_log, stored_file, deletion],
    ),
    Part("Preprocessing", "activity", tabs={"Traces": preprocessing, "Sensors and mask": mask, "Correct": correct}),
    *(part for folder in analyses.FOLDERS if folder in _STUDY_FOLDERS for part in _parts_of(folder)),
]
_COMPANIONS = [part for folder in analyses.FOLDERS if folder not in _STUDY_FOLDERS for part in _parts_of(folder)]
UPKEEP = [
    Part("Settings", "gear", tabs={"Settings": settings}),
    Part("Admin", "shield-lock", tabs={"Audit trail": audit, "Accounts": accounts}),
]

GROUPS = {"People": _PEOPLE, "Study": _STUDY, "More analyses": _COMPANIONS}
PARTS = [*_PEOPLE, *_STUDY, *_COMPANIONS, *UPKEEP]
