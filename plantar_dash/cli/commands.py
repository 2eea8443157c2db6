"""The commands `demo`, `inspect` and `import`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from datetime import date
from pathlib import Path

from plantar_dash.analyses.findings import attention
from plantar_dash.console.command import Command
from plantar_dash.console.options import SEED, add_study, whole
from plantar_dash.console.reply import Reply, files_in, show_progress
from plantar_dash.demo.files import write_cohort, write_companions
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.mapping import SHEET_QUESTION, kind_question_for
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.sway import MARKERS_QUESTION
from plantar_dash.model.wording import count, duration
from plantar_dash.pipeline import columns
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.inspecting import inspect_file
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.walks import WalkDetails, add_walk
from plantar_dash.readers.mapped import ANY_MAPPING, parse_mapping
from plantar_dash.readers.times import time_of_day
from plantar_dash.study import outcomes as study_outcomes
from plantar_dash.study.outcomes import with_folders
from plantar_dash.study.store import Study


def given_answers(arguments: Namespace) -> dict[str, str]:
    answers = dict(arguments.answer)
    if arguments.mapping:
        answers[ANY_MAPPING] = to_json(parse_mapping(arguments.mapping.read_text(encoding="utf-8-sig")))
    return answers


def _how_to_answer(question: Question) -> str:
    if question.key.startswith(MARKERS_QUESTION):
        return f"\n    --answer {question.key}=left-hip:NAME,left-ankle:NAME,right-ankle:NAME,..."
    if question.key.startswith(SHEET_QUESTION):
        return f"\n    --answer {question.key}=id:COLUMN,weight_kg:COLUMN,...  (columns count from 1)"
    if not question.options:
        return (
            "\n    Map it on the dashboard's Upload page, or give --mapping FILE.json"
            f"\n    --answer {kind_question_for(question.key)}=people  (if it is a list of people)"
        )
    return "".join(f"\n    --answer {question.key}={answer}  ({words})" for answer, words in question.options.items())


def demo(arguments: Namespace) -> Reply:
    paths = write_cohort(
        arguments.folder,
        arguments.patients,
        arguments.volunteers,
        arguments.seed,
        arguments.followed_up,
        arguments.companions,
    )
    if arguments.companions:
        paths += write_companions(
            arguments.folder,
            arguments.patients,
            arguments.volunteers,
            arguments.seed,
            some_return=arguments.followed_up > 0,
        )
    text = f"Wrote {count(len(paths), 'file')} of synthetic recordings and participants to {arguments.folder}."
    if not arguments.companions:
        text += " Add --companions for walks, thermograms and sway trials."
    return Reply({"files": [path.relative_to(arguments.folder).as_posix() for path in paths], "synthetic": True}, text)


def inspect(arguments: Namespace) -> Reply:
    known = study_outcomes.answers(open_study(arguments.study)) if arguments.study else {}
    try:
        found = inspect_file(arguments.file, known | given_answers(arguments))
    except Refused as refusal:
        remedy = _how_to_answer(refusal.question) if isinstance(refusal, NeedsInput) else ""
        raise Refused(f"{arguments.file.name}: {refusal}{remedy}") from None
    lines = [f"Format: {found['format']}"]
    for foot in found["recordings"]:
        lines.append(
            f"{foot['participant']}, session {foot['session']}, {foot['side'] or 'unknown'} foot: "
            f"{foot['activity'] or foot['kind']} for {duration(foot['duration_s'])}, "
            f"{count(foot['samples'], 'sample')} of {count(foot['channels'], 'sensor')}, "
            f"maximum {foot['max']:g} {foot['unit'] or '(uncalibrated)'}"
        )
    if found["participants"]:
        lines.append(count(len(found["participants"]), "participant"))
    return Reply(dict(found), "\n".join([*lines, *found["notes"]]))


def _walk(arguments: Namespace) -> WalkDetails | None:
    said = (arguments.participant, arguments.footwear, arguments.date, arguments.time)
    if all(value is None for value in said):
        return None
    if arguments.participant is None or arguments.footwear is None:
        raise Refused("To add one walk, give both --participant and --footwear.")
    return WalkDetails(*said)


def _add_walk(study: Study, walk: WalkDetails, files: list[tuple[str, Path]], answers: dict[str, str]) -> list[Outcome]:
    try:
        return add_walk(study, walk, files, answers)
    except NeedsInput as doubt:
        return [Outcome(files[0][0], "needs-input", str(doubt), doubt.question)]


def outcomes_reply(study: Study, outcomes: list[Outcome]) -> Reply:
    lines = [f"{o.status:11} {o.path}: {o.reason}{_how_to_answer(o.question) if o.question else ''}" for o in outcomes]
    totals = Counter(outcome.status for outcome in outcomes)
    lines.append(", ".join(f"{number} {status}" for status, number in totals.items()))
    listed = [
        {"file": o.file, "path": o.path, "status": o.status, "reason": o.reason}
        | ({"question": vars(o.question)} if o.question else {})
        for o in with_folders(study, outcomes)
    ]
    return Reply({"files": listed}, "\n".join(lines), refused=bool(totals["refused"] or totals["needs-input"]))


def import_(arguments: Namespace) -> Reply:
    files = files_in(arguments.paths)
    answers = given_answers(arguments)
    walk = _walk(arguments)
    study = open_study(arguments.study, create=True)
    decided = [columns.admit(study, heading) for heading in arguments.admit]
    decided += [columns.hold_back(study, heading) for heading in arguments.hold_back]
    before = study_outcomes.latest_id(study)
    outcomes = _add_walk(study, walk, files, answers) if walk else import_files(study, files, answers, show_progress())
    attention.refresh_since(study, before, show_progress())
    unmet = columns.in_no_sheet(study, [*arguments.admit, *arguments.hold_back])
    decided += [f"No sheet so far has values under “{heading}”. Check the spelling." for heading in unmet]
    reply = outcomes_reply(study, outcomes)
    found = reply.data | ({"columns": decided} if decided else {})
    return Reply(found, "\n".join([reply.text, *decided]), refused=reply.refused or bool(unmet))


def _add_demo_options(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--patients", type=whole(0, 5000), default=25, metavar="N")
    parser.add_argument("--volunteers", type=whole(0, 5000), default=18, metavar="N")
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")
    parser.add_argument("--followed-up", type=whole(0, 5000), default=0, metavar="N", help="people who come again")
    parser.add_argument("--companions", action="store_true", help="add recordings for the companion analyses")


def _answer(text: str) -> tuple[str, str]:
    key, equals, answer = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as QUESTION=ANSWER")
    return key, answer


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--mapping", type=Path, metavar="FILE.json", help="how to read tables of no known format")
    parser.add_argument(
        "--answer", type=_answer, action="append", default=[], metavar="QUESTION=ANSWER", help="settle a doubt"
    )


def _add_inspect_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--study", type=Path, metavar="DIR", help="use this study's saved mappings and answers")
    add_reading_options(parser)


def _date(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise ArgumentTypeError("write it as YYYY-MM-DD") from None


def _time(text: str) -> str:
    if time := time_of_day(text):
        return time
    raise ArgumentTypeError("write it as HH:MM")


def _add_import_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    for option, words in (
        ("--admit", "take a sheet's column although it could identify somebody, also from stored and later sheets"),
        ("--hold-back", "hide a sheet's column everywhere, and leave it out of later sheets"),
    ):
        parser.add_argument(option, action="append", default=[], metavar="HEADING", help=words)
    walk = parser.add_argument_group("one walk, whatever its files are called")
    walk.add_argument("--participant", metavar="ID", help="whose walk it is")
    walk.add_argument("--footwear", metavar="NAME", help="what it was walked in")
    walk.add_argument("--date", type=_date, metavar="YYYY-MM-DD", help="if the files state none (default: today)")
    walk.add_argument("--time", type=_time, metavar="HH:MM", help="if the files state none")
    add_reading_options(parser)


COMMANDS = [
    Command("demo", "write a synthetic cohort as ordinary files", _add_demo_options, demo),
    Command("inspect", "say what a file holds, without storing it", _add_inspect_options, inspect),
    Command(
        "import", "add files, folders, zip archives and participant sheets to a study", _add_import_options, import_
    ),
]
