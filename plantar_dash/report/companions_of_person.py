"""What the companion analyses add to a participant's page."""

from plantar_dash.report import sway_trials, thermal_person
from plantar_dash.report.document import Section
from plantar_dash.study.store import Study
from plantar_dash.workflows.roster import Member


def companion_sections(study: Study, member: Member) -> dict[str, Section]:
    """By the path of the view that has more."""
    found = {
        "/temperature/person": thermal_person.section(study, member),
        "/sway/trials": sway_trials.section(study, member),
    }
    return {path: section for path, section in found.items() if section}
