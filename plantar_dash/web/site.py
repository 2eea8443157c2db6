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


def _parts_of(folder: str) -> list[Part]:
    if pages := analyses.module_in(folder, "pages.parts"):
        return list(pages.PARTS)
    return [plain_part(analysis) for analysis in analyses.in_folder(folder)]


PARTS = [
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
    Part(
        "Upload",
        "upload",
        tabs={"Upload": upload},
        more_pages=[mapping, markers, sheet_mapping, upload_log, stored_file, deletion],
    ),
    Part("Preprocessing", "activity", tabs={"Traces": preprocessing, "Sensors and mask": mask, "Correct": correct}),
    *(part for folder in analyses.FOLDERS for part in _parts_of(folder)),
    Part("Settings", "gear", tabs={"Settings": settings}),
    Part("Admin", "shield-lock", tabs={"Audit trail": audit, "Accounts": accounts}),
]
