"""The pages of the profile analyses."""

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.pages import (
    clustering,
    form,
    groups,
    methods,
    opening,
    profiles,
    release,
    saved,
    trust,
    working,
)
from plantar_dash.analyses.profiles.pages.frames import CLUSTERING
from plantar_dash.ui.navigation import Part

PARTS = [
    Part(
        "Clustering",
        "diagram-3",
        tabs={
            "Find profiles": clustering,
            "Compare methods": methods,
            "Compare groups": groups,
            "Saved analyses": saved,
        },
        callbacks=[form.register, CLUSTERING.register, methods.FRAME.register, groups.FRAME.register],
        apart=[methods, groups, saved],
    ),
    Part(
        PROFILES.title,
        PROFILES.icon,
        tabs={
            "Profiles": profiles,
            "Can they be trusted?": trust,
            "How they were found": working,
            "Pressure release": release,
        },
        callbacks=[opening.register],
    ),
]
