"""Participants against sessions: what has been recorded, what is flagged, and what is missing."""

from collections import Counter, defaultdict
from contextlib import suppress
from datetime import date
from typing import Any

from dash import dcc, html

from plantar_dash.model.recording import SIDES, Entry, Side
from plantar_dash.model.wording import count, date_words, natural_order
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, controls, results, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/sessions"
_MOST_SESSIONS = 12
_PER_PAGE = 120
_KIND_WORDS = {"steps": "steps", "thermogram": "°C", "sway": "sway"}
_SIGNS = {"warning": "!", "danger": "×"}
_STATES = {"success": "recorded", "warning": "flagged (!)", "danger": "left out (×)", "missing": "missing"}


def _tone(entry: Entry) -> str:
    if reason_left_out(entry):
        return "danger"
    return "warning" if entry.quality.flags or (entry.kind, entry.label.side) == ("pressure", None) else "success"


def _mark(alike: list[Entry]) -> dcc.Link | html.Span:
    """It leads to the first of them."""
    entry = alike[0]
    tone = _tone(entry)
    flags = entry.quality.flags
    title = " ".join(
        [*(f"{one.title}." for one in alike[:6]), reason_left_out(entry) or "", *(flag.words for flag in flags[:3])]
    )
    letter = (entry.label.side or ("?" if entry.kind == "pressure" else ""))[:1].upper()
    times = f"({len(alike)})" if len(alike) > 1 else ""
    return ui.link(
        " ".join(filter(None, [_KIND_WORDS.get(entry.kind), letter, times, _SIGNS.get(tone)])),
        href=results.recording_address(entry) if entry.kind == "pressure" else companion.correction_address(entry),
        className=f"tag {tone}",
        title=title,
    )


def _missing(member: Member, session: str, usual: set[str]) -> list[Side]:
    """Absence counts only from the `usual` sessions, since others may be a few people's follow-up."""
    own = [entry for entry in member.recordings if entry.label.session == session]
    if not own and session not in usual:
        return []
    if any(not entry.label.side for entry in own) and all(entry.kind != "pressure" for entry in own):
        return []  # A whole image, or a sway trial, is of both feet.
    sides = [entry.label.side for entry in own if entry.label.side or entry.kind == "pressure"]
    return [side for side in SIDES if side not in sides][sides.count(None) :]


def _cell(member: Member, session: str, usual: set[str]) -> html.Div:
    alike: dict[object, list[Entry]] = defaultdict(list)
    for entry in member.recordings:
        if entry.label.session == session:  # One that needs a look has a mark of its own.
            alike[(entry.kind, entry.label.side) if _tone(entry) == "success" else entry.id].append(entry)
    marks = list(map(_mark, alike.values()))
    gaps = [
        html.Span(side[0].upper(), className="tag missing", title=f"No {side} foot")
        for side in _missing(member, session, usual)
    ]
    return html.Div([*marks, *gaps], className="marks")


def _heading(session: str) -> str:
    with suppress(ValueError):
        if date.fromisoformat(session).isoformat() == session:
            return date_words(session)
    return f"Session {session}"


def _headline(incomplete: int, people: int, *, is_whole: bool) -> str:
    where = "" if is_whole else " in the sessions shown"
    if not incomplete:
        return f"No foot is missing{where or ' from any session'}."
    return f"A foot or a session is missing for {incomplete:,} of {count(people, 'recorded person')}{where}."


def _details(started: list[Member], halves: int, unrecorded: int) -> str:
    tones = Counter(_tone(entry) for member in started for entry in member.recordings)
    counted = [
        (halves, "session", "with one foot only"),
        (tones["danger"], "recording", "left out"),
        (tones["warning"], "recording", "flagged"),
        (unrecorded, "person", "on a sheet with no recording yet"),
    ]
    said = [f"{count(number, noun)} {words}." for number, noun, words in counted if number]
    return " ".join([*said, "Choose a mark to open its recording. L and R are the feet, and °C is a thermogram."])


def layout(study: Study, query: Query) -> list[Any]:
    members = [member for member in roster(study) if not member.person.withdrawn]
    attended = Counter(
        session for member in members for session in {entry.label.session for entry in member.recordings}
    )
    if not attended:
        return tabs.page(PATH, ui.no_recordings())
    sessions = sorted((session for session, _ in attended.most_common(_MOST_SESSIONS)), key=natural_order)
    started = [member for member in members if member.recordings]
    usual = {session for session in sessions if 2 * attended[session] >= len(started)}
    halves = sum(len(_missing(member, session, usual)) == 1 for member in started for session in sessions)
    complete = sum(not any(_missing(member, session, usual) for session in sessions) for member in started)
    headline = _headline(len(started) - complete, len(started), is_whole=len(attended) <= _MOST_SESSIONS)
    details = _details(started, halves, len(members) - len(started))
    members.sort(key=lambda member: not member.recordings)
    first = min(controls.whole_number(query, "from") or 0, len(members) - 1)
    rows = [
        [results.person_link(member), *(_cell(member, s, usual) for s in sessions)]
        for member in members[first : first + _PER_PAGE]
    ]
    pages = [
        dcc.Link(
            f"{start + 1}–{min(start + _PER_PAGE, len(members))}",
            href=ui.address(PATH, **{"from": start}),
            className="me-3",
        )
        for start in range(0, len(members), _PER_PAGE)
    ]
    return tabs.page(
        PATH,
        ui.finding(headline, details),
        ui.card(
            "Sessions",
            ui.table(["Participant", *map(_heading, sessions)], rows, len(sessions) + 1),
            ui.caption(*pages if len(pages) > 1 else []),
            ui.caption(
                "Absence is marked only where at least half of the people have the session. "
                * (len(usual) < len(sessions)),
                f"Only the {_MOST_SESSIONS} most attended sessions are shown." * (len(attended) > _MOST_SESSIONS),
            ),
            beside=[ui.badge(words, tone) for tone, words in _STATES.items()],
        ),
        synthetic=any(entry.set.synthetic for member in started for entry in member.recordings),
    )
