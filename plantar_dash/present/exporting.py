"""The words on a saved figure, and its file's name. assets/figures.js draws it."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from plantar_dash.model.mentions import Mentions

_LONGEST_NAME = 80
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DAY = re.compile(rf"-(\d{{4}}-\d\d-\d\d|\d\d?-({_MONTHS})-\d{{4}})(-at-\d\d-\d\d)?(?=-)")


@dataclass(frozen=True)
class FigureWords:
    """`name` lacks its ending. Each of `labels` is a title and a caption."""

    name: str
    labels: list[tuple[str, str]]


def _slug(words: str) -> str:
    plain = unicodedata.normalize("NFKD", words.casefold())
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    return "-".join(re.findall(r"[a-z0-9]+", plain))


def figure_words(labels: list[tuple[str, str]], path: str, ids: Collection[str], own_id: str = "") -> FigureWords:
    """Without anybody's ID. The name is the page's `path` and the first title.

    `own_id` is that of the one person whom the page is about, which leaves the name however short it is. So do the
    dates of their visits, since a browser keeps the names of its downloads.
    """
    mentions = Mentions(ids)
    title = f"-{_slug(mentions.replace(labels[0][0], ' '))}-" if labels else ""
    if own := _slug(own_id):
        title = _DAY.sub("", title).replace(f"-{own}-", "-")
    page = _slug(path.strip("/").partition("/")[0])
    name = _slug(f"{page} {title}")
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME + 1].rpartition("-")[0]
    blanked = [(mentions.replace(one, "Participant"), mentions.replace(other, "participant")) for one, other in labels]
    return FigureWords(name or "figure", blanked)
