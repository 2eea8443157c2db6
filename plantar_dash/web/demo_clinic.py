"""What staff would have entered in the demo by hand: fittings, sites, events and the clinic's settings."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from plantar_dash.demo import fittings
from plantar_dash.model.clinic import ClinicSettings, Event, Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import PATIENT
from plantar_dash.pipeline.walks import WalkDetails, add_walk
from plantar_dash.study import clinic, events, participants, sites
from plantar_dash.study.store import Study

WALKS = {
    fittings.file_of(participant, session): WalkDetails(participant, wearing.name)
    for participant, wearings in fittings.FOLLOWED.items()
    for session, wearing in enumerate(wearings, 1)
}
_SITES = (
    Site(0, "demo-p01", "right", "MTH1", "callus"),
    Site(0, "demo-p02", "left", "MTH3", "callus"),
    Site(0, "demo-p04", "right", "MTH1", "callus"),
    Site(0, "demo-p06", "right", "MTH3", "callus"),
)
_ULCERS = (
    Event(0, "demo-p03", "ulcer", "2023-11", "right", "Lateral midfoot"),
    Event(0, "demo-p04", "ulcer", "2024-06-12", "left", "MTH1", note="Healed after nine weeks."),
    Event(0, "demo-p10", "ulcer", "2022", "right", "MTH1"),
    Event(0, "demo-p10", "ulcer", "2020", "left", "MTH2"),
)
# After the recordings, and mostly where only the forefoot is loaded. None of these people has a fitting.
_LATER_ULCERS = (
    Event(0, "demo-p12", "ulcer", "2025-05-19", "left", "MTH2"),
    Event(0, "demo-p12", "ulcer", "2025-10-06", "right", "MTH3"),
    Event(0, "demo-p15", "ulcer", "2025-07-14", "right", "MTH1"),
    Event(0, "demo-p15", "ulcer", "2025-11-24", "left", "MTH2"),
    Event(0, "demo-p17", "ulcer", "2025-04-22", "left", "MTH3"),
    Event(0, "demo-p17", "ulcer", "2025-08-11", "right", "MTH2"),
    Event(0, "demo-p18", "ulcer", "2025-09-15", "left", "MTH5"),
    Event(0, "demo-p24", "ulcer", "2025-12-08", "right", "Hallux"),
)
_NOT_REVIEWED = "demo-p10"


def add_fittings(study: Study, folder: Path) -> None:
    """As if each walk had been dropped on its person's page."""
    for name, walk in WALKS.items():
        with suppress(Refused):  # An interrupted start has added it already, or the person was withdrawn.
            add_walk(study, walk, [(f"demo/{name}", folder / name)])


def add_records(study: Study) -> None:
    """Reviews are dated back from today, so that only one is overdue whenever the demo is made."""
    if clinic.settings(study) != ClinicSettings():
        return
    patients = [key for key, person in participants.everyone(study).items() if person.group == PATIENT]
    reviews = [
        Event(0, key, "review", str(date.today() - timedelta(days_ago)))
        for days_ago, key in enumerate(patients, 3)
        if key != _NOT_REVIEWED
    ]
    with study.transaction():
        for site in _SITES:
            if site.key in patients:
                sites.add(study, site)
        for event in (*_ULCERS, *_LATER_ULCERS, *reviews):
            if event.key in patients:
                events.add(study, event)
        clinic.change(study, ClinicSettings(name="Demo foot clinic", follows_patients=True))
