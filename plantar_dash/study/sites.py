"""The places to watch on a participant's feet: those that staff marked, and those of recorded ulcers."""

from dataclasses import replace

from plantar_dash.model.clinic import SITE_WORDS, Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES
from plantar_dash.model.regions import REGIONS
from plantar_dash.study import audit, belongings, events
from plantar_dash.study.store import Study


def _read(study: Study) -> dict[str, list[Site]]:
    found = belongings.by_participant(study, "sites", Site)
    for key, own_events in events.by_participant(study).items():
        for event in own_events:
            if event.site:
                found.setdefault(key, []).append(event.site)
    for own in found.values():
        own.sort(key=lambda site: (site.side, REGIONS.index(site.region)))
    return found


def by_participant(study: Study) -> dict[str, list[Site]]:
    """By key; left before right, and from toes to heel. A region may have several. People with none are left out."""
    return dict(study.until_changed("sites", lambda: _read(study)))


def of_participant(study: Study, key: str) -> list[Site]:
    return list(study.until_changed("sites", lambda: _read(study)).get(key, []))


def add(study: Study, site: Site) -> Site:
    """Returns it with its id. One that is there already, as after a double click, is not marked again."""
    if site.side not in SIDES or site.region not in REGIONS or site.kind not in SITE_WORDS:
        raise Refused("Choose the foot and the region of the site.")
    with study.transaction():
        for known in of_participant(study, site.key):
            if known == replace(site, id=known.id):
                return known
        site_id = belongings.insert(study, "sites", site)
        audit.record(study, "history", "Marked a site", [site.key])
    return replace(site, id=site_id)


def delete(study: Study, site_id: int) -> None:
    with study.transaction():
        if key := belongings.delete(study, "sites", site_id):
            audit.record(study, "history", "Deleted a site", [key])
