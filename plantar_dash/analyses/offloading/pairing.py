"""Which of a participant's walks are before and after."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from plantar_dash.analyses.person.visits import Visit, is_earlier, visit_titles
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import file_name, without_extension
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.feet import named_condition

SAME_WALK = "Before and after are the same walk. Choose two different ones."
_BASELINE_NAMES = {"before", "pre", "baseline", "own shoe", "own shoes"}
_OLD_BASELINE = timedelta(days=90)


@dataclass(frozen=True)
class Pair:
    """`superseded` are the walks from before the latest fitting began."""

    before: Visit | None
    after: Visit | None
    must_ask_order: bool = False
    superseded: Sequence[Visit] = ()


def is_in_shoe_walk(visit: Visit) -> bool:
    return visit.is_walk and visit.set.in_shoe


def is_same_device(visit: Visit, other: Visit) -> bool:
    return (visit.set.device, visit.set.synthetic) == (other.set.device, other.set.synthetic)


def with_recording(visits: Iterable[Visit], entry_id: int | None) -> Visit | None:
    return next((visit for visit in visits if any(entry.id == entry_id for entry in visit.entries)), None)


def _names(visit: Visit, title: str) -> list[set[str | None]]:
    """What it may be called, with the most telling names first."""
    label = visit.label
    files = {name for entry in visit.entries for name in (entry.file, file_name(entry.shown_path))}
    return [
        {visit.key, title, title.removesuffix(", walking")},
        {label.session, f"session {label.session}"},
        {label.footwear, named_condition(label), label.trial, *files, *map(without_extension, files)},
        {label.date, label.time, label.time and label.time[:5], label.time and f"{label.date} {label.time[:5]}"},
        {f"recording {entry.id}" for entry in visit.entries},
    ]


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())


def called(every: Sequence[Visit], name: str) -> Visit:
    """By its session, footwear, file, date, time, title or key. A walk in shoes goes before any other visit."""
    titles = visit_titles(every)
    walks = [visit for visit in every if is_in_shoe_walk(visit)]
    for candidates in (walks, every):
        for rank in zip(*(_names(visit, titles[visit.key]) for visit in candidates), strict=True):
            found = [
                visit
                for visit, names in zip(candidates, rank, strict=True)
                if _plain(name) in {_plain(own) for own in names if own}
            ]
            if len(found) == 1:
                return found[0]
            if found:
                choices = listing(f"“{titles[visit.key]}”" for visit in found)
                raise Refused(f"“{name}” fits {choices}. Name one of these in full, or by its footwear or file.")
    known = f"The walks are {listing(f'“{titles[walk.key]}”' for walk in walks)}." if walks else "There is none."
    raise Refused(f"This participant has no walk in shoes called “{name}”. {known}")


def _is_called_baseline(walk: Visit) -> bool:
    """The trial's name goes first, since an insole may be tried in the patient's own shoes."""
    label = walk.label
    return _plain(named_condition(label) or label.footwear or label.session) in _BASELINE_NAMES


def _occasion(walk: Visit) -> str:
    return walk.label.date or walk.label.session


def _superseded(earlier: Sequence[Visit], after: Visit) -> list[Visit]:
    """A returning patient's new footwear must not be credited with a fall that had happened without it."""
    baselines = [walk for walk in earlier if _is_called_baseline(walk) and is_earlier(walk, after)]
    if not baselines or _is_called_baseline(after):
        return []
    start = next(walk for walk in earlier if _occasion(walk) == _occasion(baselines[-1]))
    return [walk for walk in earlier if is_earlier(walk, start)]


def fresher_baseline(before: Visit, after: Visit, walks: Sequence[Visit]) -> Visit | None:
    """Where the baseline is old, the first of several walks on the day of `after` may have begun a new fitting."""
    if not (before.label.date and after.label.date):
        return None
    if date.fromisoformat(after.label.date) - date.fromisoformat(before.label.date) <= _OLD_BASELINE:
        return None
    return next((walk for walk in walks if walk.label.date == after.label.date and is_earlier(walk, after)), None)


def choose_pair(
    walks: Sequence[Visit], before: Visit | None, after: Visit | None, can_be_assessed: Callable[[Visit], bool]
) -> Pair:
    """`walks` are earliest first. Whichever of `before` and `after` is None follows from their order."""
    if before is not None and before is after:
        raise Refused(SAME_WALK)
    if before and after:
        return Pair(before, after)
    is_known = True
    superseded: list[Visit] = []
    if after is None:
        later = [walk for walk in walks if walk is not before and not (before and is_earlier(walk, before))]
        if not later:
            return Pair(before, None)
        after = later[-1]
        is_known = all(is_earlier(walk, after) for walk in later[:-1])
    if before is None:
        earlier = [walk for walk in walks if walk is not after and not is_earlier(after, walk)]
        if not earlier:
            return Pair(after, None)
        earlier = [walk for walk in earlier if is_same_device(walk, after)] or earlier
        superseded = _superseded(earlier, after)
        earlier = [walk for walk in earlier if not any(walk is old for old in superseded)]
        before, *others = list(filter(can_be_assessed, earlier)) or earlier
        is_known &= all(is_earlier(before, other) for other in others)
    return Pair(before, after, must_ask_order=not is_known, superseded=superseded)


def newer_than(pair: Pair, walks: Sequence[Visit]) -> Visit | None:
    """The latest walk after the pair. Where its time does not tell, it counts if it was imported after both."""
    if pair.before is None or pair.after is None:
        return None
    for walk in reversed(walks):
        if walk is pair.before or walk is pair.after:
            continue
        is_later = is_earlier(pair.after, walk)
        if is_later or (is_later is None and walk.id > max(pair.before.id, pair.after.id)):
            return walk
    return None
