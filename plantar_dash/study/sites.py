"""The places to watch on a participant's feet: those that staff marked, and those of recorded ulcers."""

from dataclasses import replace

from plantar_dash.model.clinic import SITE_WORDS, Event, Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES
from plantar_dash.model.regions import REGIONS
from plantar_dash.study import audit, belongings, events
from plantar_dash.study.store import Study


def _every_site(marked: list[Site], own_events: list[Event]) -> list[Site]:
    of_ulcers = [site for event in own_events if (site := event.site)]
    return sorted([*marked, *of_ulcers], key=lambda site: (site.side, REGIONS.index(site.region)))


def by_participant(study: Study) -> dict[str, list[Site]]:
    """By key. People with none are left out."""
    marked = study.until_changed("sites", lambda: belongings.by_participant(study, "sites", Site))
    history = events.by_participant(study)
    found = {key: _every_site(marked.get(key, []), history.get(key, [])) for key in marked | history}
    return {key: own for key, own in found.items() if own}


def of_participant(study: Study, key: str) -> list[Site]:
    """Left before right, and from toes to heel. A region may have several."""
    return _every_site(belongings.of_participant(study, "sites", Site, key), events.of_participant(study, key))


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
