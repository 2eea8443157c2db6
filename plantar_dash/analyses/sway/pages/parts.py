"""The pages of the sway analysis."""

from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.analyses.sway.pages import conditions, differences, frame, indices, patterns, trials
from plantar_dash.ui.navigation import Part

PARTS = [
    Part(
        SWAY.title,
        SWAY.icon,
        tabs={
            "Patterns": patterns,
            "Conditions": conditions,
            "How they differ": differences,
            "How many": indices,
            "Trials": trials,
        },
        callbacks=[frame.register],
    )
]
