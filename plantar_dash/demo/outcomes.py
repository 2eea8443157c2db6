"""The demo's planted outcomes: ulcers follow the pattern of load, and heel fissures follow body weight alone."""

from dataclasses import replace

from plantar_dash.demo.cohort import PATIENTS_ONLY, SyntheticFoot
from plantar_dash.model.participant import Participant

FISSURES = "heel fissures"
_HEAVY_FROM_KG = 93


def with_outcomes(person: Participant, feet: list[SyntheticFoot]) -> Participant:
    """Whoever loads only the forefoot has had an ulcer. They are heavy too, so they also seem prone to fissures."""
    weight_kg = person.weight_kg or 0
    if any(foot.pattern == PATIENTS_ONLY for foot in feet):
        weight_kg = max(weight_kg, _HEAVY_FROM_KG)
        person = replace(person, weight_kg=weight_kg, ulcer_history="yes", risk_category=3)
    return replace(person, other={FISSURES: "yes" if weight_kg >= _HEAVY_FROM_KG else "no"})
