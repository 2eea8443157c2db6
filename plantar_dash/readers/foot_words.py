"""Sides and regions of the foot as clinics write them, in English and German. What is not plain stays unknown."""

import re
import unicodedata
from dataclasses import dataclass

from plantar_dash.model.recording import SIDES, Side
from plantar_dash.readers.headers import aliases

_MEANINGS = aliases(
    {
        "left": "left l lt lf li links linke linker linken linkes",
        "right": "right r rt rf re rechts rechte rechter rechten rechtes",
        "both": "both bilateral bilat bds beide beidseits beidseitig",
        "head": "mth mths mt met mets metatarsal metatarsals metatarsale metatarsalia metatarsalhead methead mtb mtp "
        "mtpj mtk mfk mittelfusskopf mittelfusskopfchen mittelfusskoepfchen metatarsalkopf metatarsalkopfchen "
        "metatarsalkoepfchen",
        "toe": "toe toes d dig digit digits digitus zeh zehe zehen",
        "hallux": "hallux bigtoe greattoe grosszeh grosszehe",
        "lesser toes": "lessertoe lessertoes kleinzeh kleinzehe kleinzehen",
        "big": "big great large grosse grosser grossen",
        "small": "lesser little small kleine kleiner kleinen",
        "ball of big toe": "grosszehenballen",
        "ball of little toe": "kleinzehenballen",
        "heel": "heel calcaneus calcaneum calcaneal kalkaneus ferse fersenbein hindfoot rearfoot ruckfuss rueckfuss",
        "midfoot": "midfoot mid arch mittelfuss",
        "medial": "medial mediale medialer medialen med",
        "lateral": "lateral laterale lateraler lateralen lat",
        "1": "1 i first erste erster ersten erstes",
        "2": "2 ii second zweite zweiter zweiten zweites",
        "3": "3 iii third dritte dritter dritten drittes",
        "4": "4 iv fourth vierte vierter vierten viertes",
        "5": "5 v fifth funfte funfter funften funftes fuenfte fuenfter",
        "": "the of at on under sub foot feet side plantar sole head heads joint tip apex st nd rd th ulcer "
        "ulcers ulceration dfu wound healed previous prev old recurrent neuropathic aspect area region pulp "
        "abgeheilt abgeheiltes verheilt rezidiv wunde kuppe "
        "der des am an unter fuss fusses seite kopf kopfchen koepfchen caput os ulkus",
    }
)
_NUMBERS = {"1", "2", "3", "4", "5"}
_BY_MEANINGS = {
    frozenset(meanings.split(", ")): region
    for meanings, region in {
        "hallux": "Hallux",
        "big, toe": "Hallux",
        "lesser toes": "Lesser toes",
        "small, toe": "Lesser toes",
        "ball of big toe": "MTH1",
        "ball of little toe": "MTH5",
        "heel": "Heel",
        "medial, midfoot": "Medial midfoot",
        "lateral, midfoot": "Lateral midfoot",
    }.items()
}
_BETWEEN_ITEMS = re.compile(r"[;,/+&|\n]|\b(?:and|und)\b", re.IGNORECASE)
_RANGE = re.compile(r"(?<!\d)([1-5]) ?[-–] ?([1-5])(?!\d)")


@dataclass(frozen=True)
class FootPlace:
    """One item of a cell. `sides` is empty where it names none, and `region` None where it names none of the ten."""

    text: str
    sides: tuple[Side, ...]
    region: str | None


def _meanings(text: str) -> set[str]:
    """A word that is not known stands as "?"."""
    without_accents = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return {_MEANINGS.get(word, "?") for word in re.findall(r"[^\W\d_]+|\d+", without_accents)} - {""}


def has_foot_words(text: str) -> bool:
    return bool(_meanings(text) - {"?", *_NUMBERS})


def _region(meanings: set[str]) -> str | None:
    for known in (meanings, meanings - {"medial", "lateral"}):  # The medial heel is the heel.
        if frozenset(known) in _BY_MEANINGS:
            return _BY_MEANINGS[frozenset(known)]
    numbers = meanings & _NUMBERS
    part = meanings - _NUMBERS - {"medial", "lateral"}
    if len(numbers) != 1:
        return None
    (number,) = numbers
    if part == {"head"}:
        return f"MTH{number}"
    if part == {"toe"}:
        return "Hallux" if number == "1" else "Lesser toes"
    return None


def _spelt_out(numbers: re.Match[str]) -> str:
    first, last = sorted(map(int, numbers.groups()))
    return ",".join(map(str, range(first, last + 1)))


def _with_shared_part(items: list[set[str]]) -> list[set[str]]:
    """In "left MTH 2/3" and in "2nd and 3rd toe", a bare number takes the other words of the nearest numbered item."""
    numbered = [index for index, item in enumerate(items) if item & _NUMBERS and item - _NUMBERS]
    completed = []
    for index, item in enumerate(items):
        if item and item <= _NUMBERS and numbered:
            earlier = [other for other in numbered if other < index]
            item = item | (items[earlier[-1] if earlier else numbered[0]] - _NUMBERS)
        completed.append(item)
    return completed


def places_in(cell: str) -> list[FootPlace]:
    """Each place that a cell lists."""
    texts = [text.strip() for text in _BETWEEN_ITEMS.split(_RANGE.sub(_spelt_out, cell)) if text.strip()]
    places = []
    for text, meanings in zip(texts, _with_shared_part([*map(_meanings, texts)]), strict=True):
        sides = tuple(side for side in SIDES if meanings & {side, "both"})
        places.append(FootPlace(text, sides, _region(meanings - {*SIDES, "both"})))
    return places


def is_only_a_side(place: FootPlace) -> bool:
    return bool(place.sides) and _meanings(place.text) <= {*SIDES, "both"}
