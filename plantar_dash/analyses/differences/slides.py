"""A comparison as slides: where on the foot it differs, for each level."""

from plantar_dash.analyses.differences import document, wording
from plantar_dash.analyses.differences.results import Differences
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Picture
from plantar_dash.present.slides import Slide

_TOPIC = "Differences"
_MOST_LEVELS = 3


def _level_slide(result: Differences, level: str, key: str) -> Slide:
    row = result.leading(level)
    if row.difference is None:
        caveat = row.reason
    elif not row.significant:
        caveat = "That does not show that there is none."
    else:
        caveat = "" if result.paired else "A difference does not show its cause."
    pictures = document.main_pictures(result, level)
    notes = [wording.details(result, level), wording.evidence(result, level), *(one.caption for one in pictures)]
    return Slide(
        key,
        _TOPIC,
        wording.headline(result, level).removesuffix("."),
        [f"{wording.people_words(result, level)} {caveat}".strip()],
        pictures=[Picture(one.figure, one.title) for one in pictures],
        notes=list(filter(None, [*notes, *wording.notes(result), f"The recordings: {result.set}."])),
    )


def _has_enough_people(result: Differences, level: str) -> bool:
    """In each region that has a number."""
    rows = [row for row in result.rows_of(level) if row.difference is not None] or [result.leading(level)]
    return all(min(row.people_level, row.people_reference) >= LEAST_PEOPLE for row in rows)


def differences_slides(result: Differences) -> list[Slide]:
    levels = [level for level in result.levels if _has_enough_people(result, level)]
    if not levels:
        title = f"Too few people were compared for their {result.measure.words} to be shown"
        return [Slide("withheld", _TOPIC, title, [WITHHELD])]
    found_first = sorted(levels, key=lambda level: not result.leading(level).significant)[:_MOST_LEVELS]
    return [_level_slide(result, level, f"level{result.levels.index(level) + 1}") for level in found_first]
