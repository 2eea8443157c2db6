"""What a file's name and folders say about whose foot it is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from plantar_dash.model.participant import PATIENT, VOLUNTEER
from plantar_dash.model.recording import Label, Side, without_extension
from plantar_dash.readers.name_dates import date_in_name
from plantar_dash.readers.table import tidy
from plantar_dash.readers.times import Start

SIDE_NAMES: dict[str, Side] = {
    **dict.fromkeys(("l", "left", "lt", "lf", "li", "links", "leftfoot"), "left"),
    **dict.fromkeys(("r", "right", "rt", "rf", "re", "rechts", "rightfoot"), "right"),
}
# The Plantar Thermogram Database starts each ID with its group.
DATABASE_GROUPS = {"CG": VOLUNTEER, "DM": PATIENT}

_COPY_MARK = re.compile(r"^copy of |( ?\(\d+\)|[ _-]+(copy|kopie)( \d+)?)+$", re.IGNORECASE)
_SIDE_WORD = "l|r|lt|rt|lf|rf|left|right|links|rechts"  # In a name, "re" may mean a repeat.
_SIDE_AT_END = re.compile(rf"(?:^|[ _.-]+|(?<=\d))({_SIDE_WORD})(?:[ _-]?foot)?$", re.IGNORECASE)
_SESSION_WORD = r"(?:session|visit|day|ses|s|v)[ _-]?"
_SESSION = re.compile(rf"(?:{_SESSION_WORD})?(\d{{1,2}})|{_SESSION_WORD}(\d+)", re.IGNORECASE)
_NAMED_SESSION = re.compile(r"(?:session|visit|day|ses)[ _-]?(\d+)", re.IGNORECASE)
_PERSON = re.compile(r"(?:[^\W\d_]+[ _-]?){1,2}\d+|\d{1,5}")
_PERSON_FOLDER = re.compile(
    r"(?!week|wk|day|set|site|run|lot|arm|gr|part\b|data|test|tmp|dir|new|old|[qg]\d$|(19|20)\d\d)"
    r"(([a-z]{1,4}([_-][a-z]{0,2})?|(patient|participant|volunteer|subject)[ _-]?)\d+"
    r"((?![lr])[a-z]|-\d{1,3})?"  # As in P01A and S01-02. An L or R is a side.
    r"|\d{3,})",
    re.IGNORECASE,
)
_BARE_PREFIX = re.compile(r"p|v|id|pat|patient|sub|subj|subject|participant|volunteer", re.IGNORECASE)
_TRIAL = re.compile(r"(trial|take|walk|run|rep|step|scan|test|static|stand)[ _-]?\d{1,2}", re.IGNORECASE)
_DATE = r"(?:19|20)\d\d-\d\d-\d\d"
_SPAN = r"\d{1,2}[ _-]?(?:day|week|month|year)s?"
# One piece of a name. A word needs three letters, as the A of `P01_A` may be part of the ID.
_PIECE = re.compile(
    rf"(?:(?P<date>{_DATE})|(?P<session>{_SPAN}|{_SESSION_WORD}\d+|\d{{1,2}})"
    rf"|(?P<side>{_SIDE_WORD})(?:[ _-]?foot)?|(?P<footwear>barefoot)"
    rf"|(?P<trial>{_TRIAL.pattern}|[^\W\d_]{{3,}}))(?:[ _-]+|$)",
    re.IGNORECASE,
)
# A hyphen may continue the ID, as in `S01-02`, so only a side may follow one.
_ID_FIRST = re.compile(
    rf"(?:(?P<date>{_DATE})[ _-]+)?(?P<id>[a-z]+(?:_|-[a-z]{{0,2}})?\d+)"
    rf"(?:(?:[ _][ _-]*|-(?=(?:{_SIDE_WORD})\b))(?P<rest>.+))?",
    re.IGNORECASE,
)
_MORE_THAN_SESSION = re.compile(r"\d{1,2} .+|barefoot", re.IGNORECASE)


def session_name(text: str) -> str:
    """`02`, `2.0` and `visit 2` are all session `2`."""
    match = _SESSION.fullmatch(text.removesuffix(".0"))
    return str(int(match[1] or match[2])) if match else text


def without_zero_decimals(ids: Sequence[str | None]) -> list[str | None]:
    """Statistics programs write the ID 7 as 7.0 or 7,00. Beside a 7.1, the decimals are part of the ID."""
    matches = {text: re.fullmatch(r"(\d+)[.,](\d+)", text) for text in ids if text}
    if any(int(match[2]) for match in matches.values() if match):
        return list(ids)
    return [match[1] if (match := matches.get(text or "")) else text for text in ids]


def stem(path: str) -> str:
    return _COPY_MARK.sub("", without_extension(tidy(path.rpartition("/")[2])))


def _person_and_session(name: str) -> tuple[str, str | None]:
    person, _, last = name.rpartition("_")
    if not person and (match := re.fullmatch(r"(.*\d)[ -]+(\D*\d{1,2})", name)) and _SESSION.fullmatch(match[2]):
        person = match[1]
        last = match[2]
    if not person or _BARE_PREFIX.fullmatch(person) or not (_SESSION.fullmatch(last) or _PERSON.fullmatch(person)):
        return name, None
    if match := re.fullmatch(r"(.+)_(?:session|visit|day)", person, re.IGNORECASE):
        person = match[1]
    return person, session_name(last)


def _in_any_order(name: str) -> dict[str, str]:
    """The pieces of `P017_L_2` or `P017 2 redo`. As a person of its own, such a file would escape a withdrawal."""
    match = _ID_FIRST.fullmatch(name)
    if not match or not _is_person(match["id"]) or _TRIAL.fullmatch(match["id"]):
        return {}
    found = {"participant": match["id"]}
    rest = " ".join(filter(None, (match["rest"], match["date"])))
    while rest:
        if not (piece := _PIECE.match(rest)):
            return {}
        role = str(piece.lastgroup)
        rest = rest[piece.end() :]
        # The 02 of `S01_02_1` and the ABC of `S01_ABC_1` may be part of the ID.
        if (role in found and role != "trial") or (role == "session" and "trial" in found):
            return {}
        found[role] = f"{found.get(role, '')} {piece[role]}".strip()
    if "session" not in found and not _TRIAL.fullmatch(found.get("trial", "")):
        found["session"] = found.pop("date" if "date" in found else "trial", "")  # As in `P017_baseline`.
    return found


def _with_plain_date(path: str) -> tuple[str, Start]:
    """The path with its date in ISO form and without the time, and both of them.

    A date counts in a name that also gives the person, and in the name or a folder beneath the person's own.
    """
    *folders, _ = path.split("/")
    name = stem(path)
    if found := date_in_name(name):
        before, start, after = found
        rest = "_".join(filter(None, (before, after)))
        if _PERSON.match(before) or _ID_FIRST.fullmatch(after):
            pieces = (before, start.date, after)
            return "/".join([*folders, "_".join(filter(None, pieces))]), start
        if folders and _is_person(folders[-1]) and not rest[:1].isdigit():
            return "/".join([*folders, "_".join(filter(None, (folders[-1], start.date, rest)))]), start
    elif len(folders) > 1 and _is_person(folders[-2]) and (found := date_in_name(folders[-1])):
        before, start, after = found
        if not before and not after:
            is_bare = not name or _SIDE_AT_END.fullmatch(name) or _TRIAL.match(name)
            own = "_".join(filter(None, (folders[-2], start.date, name))) if is_bare else name
            return "/".join([*folders[:-1], own]), start
    return path, Start()


def start_from_path(path: str) -> Start:
    return _with_plain_date(path)[1]


def label_from_path(path: str) -> Label:
    """`P017_2_L.csv`, `P017/2_L.csv` and `P017/visit 2/left.csv` all name the same foot."""
    path, _ = _with_plain_date(path)
    name = stem(path)
    side = None
    trial = ""
    footwear = None
    if match := _SIDE_AT_END.search(name):
        name = name[: match.start()]
        side = SIDE_NAMES[match[1].casefold()]
    folders = [tidy(without_extension(folder)) for folder in path.split("/")[:-1]]
    folder_session = None
    while folders:
        nearest = folders[-1]
        if match := _NAMED_SESSION.fullmatch(nearest):
            folder_session = folder_session or str(int(match[1]))
        elif nearest.casefold() in ("left", "right"):
            side = side or SIDE_NAMES[nearest.casefold()]
        elif nearest.isdigit() and len(nearest) <= 2 and not name and len(folders) > 1 and _is_person(folders[-2]):
            folder_session = str(int(nearest))
        else:
            break
        folders.pop()

    folder = folders[-1] if folders else ""
    if folder and not name:
        person, session = _person_and_session(folder)
    elif _is_person(folder) and (re.fullmatch(r"\d{1,2}|\D+", name) or _NAMED_SESSION.fullmatch(name)):
        person = folder
        session = session_name(name)
    elif _is_person(folder) and _TRIAL.fullmatch(name):
        person = folder
        session = None
        trial = name
    else:
        person, session = _person_and_session(name)
        is_plain = _PERSON.fullmatch(person) and not _MORE_THAN_SESSION.fullmatch(session or "")
        if not is_plain and (pieces := _in_any_order(name)):
            person = pieces["participant"]
            trial = pieces.get("trial", "")
            session = session_name(pieces.get("session", pieces.get("date", "")))
            side = side or SIDE_NAMES.get(pieces.get("side", "").casefold())
            footwear = pieces.get("footwear", "").lower() or None
    named = bool(person and (side or _PERSON.fullmatch(person)))
    if not named:
        person = name or stem(path) or "unnamed"
        session = None
    session = session or folder_session or "1"
    return Label(person, session, side, trial, footwear=footwear, identity="stated" if named else "guessed")


def _is_person(folder: str) -> bool:
    return bool(_PERSON_FOLDER.fullmatch(folder))


def label_of_sheet(file_label: Label, sheet_name: str) -> Label:
    if side := SIDE_NAMES.get(sheet_name.casefold().replace(" ", "")):
        return replace(file_label, side=side)
    own = label_from_path(sheet_name)
    return own if own.side else replace(file_label, trial=sheet_name)
