"""Taking a deck away. The browser draws its figures, and all the words come from the deck as it is now."""

import hashlib
import io
from dataclasses import dataclass, field, replace

from PIL import Image

from plantar_dash.analyses.talk.deck import deck_at
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import exporting
from plantar_dash.present.slides import Deck
from plantar_dash.present.staging.arranging import arrange
from plantar_dash.present.staging.shapes import FigureShape
from plantar_dash.study.store import Study

MOST_BYTES = 80_000_000
_MOST_PIXELS = 3840 * 2160
_UNREADABLE = "The slides' pictures did not arrive whole. Reload the page, then save again."


@dataclass(frozen=True)
class ShownDeck:
    """What assets/saving.js sends. A PDF, which the browser prints itself, needs no `pictures`."""

    marks: list[exporting.Basis]
    query: dict[str, str]
    fingerprint: str
    pictures: list[bytes] = field(default_factory=list)


def fingerprint(deck: Deck) -> str:
    """Of its words, so that yesterday's picture is never saved under today's title."""
    slides = [(replace(one, pictures=[]), [picture.caption for picture in one.pictures]) for one in deck.slides]
    return hashlib.sha256(to_json(slides).encode()).hexdigest()[:16]


def checked(study: Study, shown: ShownDeck) -> tuple[Deck, set[str]]:
    """The deck, and the keys of those whom it concerns. Refuses one that may not be saved."""
    deck = deck_at(study, shown.query)
    bases = [exporting.Basis(people=deck.people), *(exporting.Basis(analysis=one) for one in deck.analyses)]
    people = exporting.people_of_page(study, [*shown.marks, *bases])
    if fingerprint(deck) != shown.fingerprint:
        raise Refused("The study has changed since these slides were drawn. Reload the page, then save again.")
    return deck, people


def _check_picture(png: bytes) -> None:
    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise Refused(_UNREADABLE)
            image.verify()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise Refused(_UNREADABLE) from None


def powerpoint_file(deck: Deck, pngs: list[bytes]) -> bytes:
    from plantar_dash.present.staging import powerpoint  # Slow to import.

    if len(pngs) != sum(isinstance(shape, FigureShape) for slide in deck.slides for shape in arrange(slide).shapes):
        raise Refused(_UNREADABLE)
    for png in pngs:
        _check_picture(png)
    return powerpoint.write(deck, pngs)
