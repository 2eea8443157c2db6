"""The study's settings as a clinic: its name, the offloading rule's two numbers, and whether it follows patients."""

from dataclasses import replace

from plantar_dash.model.arrays import field_values, from_json, to_json
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import listing
from plantar_dash.study import audit
from plantar_dash.study.store import Study

LONGEST_NAME = 80
LIMIT_RANGE_KPA = (50, 1000)
FALL_RANGE = (0.05, 0.95)
_FACT = "clinic"


def settings(study: Study) -> ClinicSettings:
    rows = study.rows("SELECT value FROM facts WHERE name = ?", _FACT)
    return from_json(rows[0][0], ClinicSettings) if rows else ClinicSettings()


def _check(wanted: ClinicSettings) -> None:
    if len(wanted.name) > LONGEST_NAME:
        raise Refused(f"The clinic's name can have up to {LONGEST_NAME} characters. Shorten it.")
    least_kpa, most_kpa = LIMIT_RANGE_KPA
    if not least_kpa <= wanted.limit_kpa <= most_kpa:
        raise Refused(f"The limit must be from {least_kpa} to {most_kpa} kPa. One N/cm² is 10 kPa.")
    least, most = FALL_RANGE
    if not least <= wanted.fall <= most:
        raise Refused(f"The fall must be from {100 * least:g} to {100 * most:g} %.")


def _changes_in_words(before: ClinicSettings, after: ClinicSettings) -> list[str]:
    words = {
        "name": "the clinic's name",
        "limit_kpa": f"the limit from {before.limit_kpa:g} to {after.limit_kpa:g} kPa",
        "fall": f"the fall from {before.fall_pct:g} to {after.fall_pct:g} %",
        "follows_patients": f"following patients to {'on' if after.follows_patients else 'off'}",
    }
    return [words[name] for name, value in field_values(after).items() if value != getattr(before, name)]


def change(study: Study, wanted: ClinicSettings) -> bool:
    """True if anything changed."""
    wanted = replace(wanted, name=" ".join(wanted.name.split()))
    _check(wanted)
    with study.transaction():
        changes = _changes_in_words(settings(study), wanted)
        if changes:
            study.write("INSERT OR REPLACE INTO facts VALUES (?, ?)", _FACT, to_json(wanted))
            audit.record(study, "settings", f"Changed {listing(changes)}")
    return bool(changes)
