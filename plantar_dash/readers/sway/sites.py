"""Which of a file's markers stand for the shoulders, hips, knees, ankles, toes and the centre of mass."""

import re
from collections.abc import Sequence

from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.recording import SIDES
from plantar_dash.model.sway import COM, MARKERS, MARKERS_QUESTION, SITES
from plantar_dash.model.wording import listing
from plantar_dash.readers.headers import spelling
from plantar_dash.readers.source import Source
from plantar_dash.readers.sway.common import question_key

# Each from the best name to the poorest substitute.
_NAMES = {
    "shoulder": "acromion acromium acr acrom shoulder sho should shld sae sat sap ac sjc",
    "hip": "hip hipjoint",
    "hip centre": "hjc hipjc hipjointcentre hipjointcenter",
    "trochanter": "gtr trochanter greatertrochanter troch troc tro gtro gt ftc",
    "asis": "asis asi ias",
    "knee": "knee kne kneelateral lateralknee kneelat latknee kneejoint lfc fle lepi lateralepicondyle knee1 kjc",
    "ankle": "ankle ank anklelateral lateralankle anklelat latankle anklejoint lmal lateralmalleolus latmal "
    "malleolus mall mal fal lm ajc",
    "toe": "mt5 mth5 met5 meta5 mtp5 5mt 5met 5thmet fm5 vmh metatarsal5 fifthmetatarsal 5thmetatarsal met toe toes "
    "toelat toetip toemed",
}
_COM_NAMES = "com cog centreofmass centerofmass centreofgravity centerofgravity bodycom wholebodycom cm cg"
_RANKS = {
    **{name: (COM, rank) for rank, name in enumerate(_COM_NAMES.split())},
    **{
        written: (f"{side} {part}", rank)
        for part, names in _NAMES.items()
        for rank, name in enumerate(names.split())
        for side in SIDES
        for mark in (side, side[0], side[0] + "t")
        for written in (name + mark, mark + name)
    },
}
_REPEAT = re.compile(r" \(\d+\)$")
# Per site, its marker; or the trochanter's and the iliac spine's, between which the hip lies.
Sites = dict[str, tuple[str, ...]]


def _site_and_rank(name: str) -> tuple[str, int] | None:
    return _RANKS.get(spelling(_REPEAT.sub("", name)))


def is_known(name: str) -> bool:
    return _site_and_rank(name) is not None


def guess(names: Sequence[str]) -> Sites:
    best: dict[str, str] = {}
    known = [(found, name) for name in names if (found := _site_and_rank(name))]
    for (site, _), name in sorted(known, key=lambda one: one[0]):
        best.setdefault(site, name)
    sites: Sites = {site: (best[site],) for site in SITES if site in best}
    for side in SIDES:
        choices = (("hip",), ("trochanter", "asis"), ("hip centre",), ("trochanter",), ("asis",))
        for parts in choices:
            if all(f"{side} {part}" in best for part in parts):
                sites[f"{side} hip"] = tuple(best[f"{side} {part}"] for part in parts)
                break
    return sites


def to_answer(sites: Sites) -> str:
    return ",".join(f"{site.replace(' ', '-')}:{'+'.join(names)}" for site, names in sites.items())


def from_answer(answer: str, names: Sequence[str]) -> Sites:
    sites: Sites = {}
    site_of, name_of = ({spelling(one): one for one in known} for known in (SITES, names))
    name_of |= {name: name for name in names}
    for pair in filter(str.strip, answer.split(",")):
        site, _, written = pair.partition(":")
        own = [name_of.get(name.strip()) or name_of.get(spelling(name)) for name in written.split("+")]
        if spelling(site) not in site_of or None in own or len(own) > 2:
            raise Refused(
                f"“{pair[:60]}” does not name a site and one of the file's markers. Write pairs such as "
                "left-shoulder:LSHO,right-ankle:RANK,centre-of-mass:COM."
            )
        sites[site_of[spelling(site)]] = tuple(map(str, own))
    chosen = [name for own in sites.values() for name in own]
    if twice := next((name for name in chosen if chosen.count(name) > 1), None):
        raise Refused(f"The marker {twice} is chosen twice. Keep it for one site.")
    return sites


def _is_plain(sites: Sites, names: Sequence[str]) -> bool:
    """Not so if a few unknown names are left over, as those may be the very sites that are missing."""
    unknown = sum(not is_known(name) for name in names)
    missing = len(set(MARKERS) - set(sites))
    if missing and unknown and unknown <= missing + 1:
        return False
    return not unknown or COM in sites or {"left ankle", "right ankle"} < set(sites)


def choose(names: list[str], seen: list[str], source: Source) -> tuple[Sites, list[str]]:
    """The sites whose markers are among the `seen`, and a note of any that were left out."""
    key = question_key(MARKERS_QUESTION, names)
    notes = []
    if ":" in (answer := source.answers.get(key, "")):
        named = from_answer(answer, names)
        sites = {site: own for site, own in named.items() if set(own) <= set(seen)}
    elif _is_plain(named := guess(names), names):
        sites = guess(seen)
        unnamed = [site for site in MARKERS if site not in named]
        if unnamed and not all(map(is_known, names)):
            notes.append(f"Left out, as no marker has a name that is known for them: {listing(unnamed)}.")
    else:
        raise NeedsInput(
            "The markers' names do not show where they all lie. Say once which are on the shoulders, hips, knees, "
            "ankles and toes, and all files with these markers will be read that way.",
            Question(key, {}),
        )
    if all(site.endswith(("ankle", "toe")) for site in sites):
        raise Refused("Sway needs a point above the ankles that is seen for most of the trial. Choose or export one.")
    if lost := [site for site in named if site not in sites]:
        notes.append(f"Left out, as missing for most of the trial: {listing(lost)}.")
    return sites, notes
