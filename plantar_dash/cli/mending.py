"""The commands that put an import right: `uploads`, `reread`, `delete` and `undo`."""

from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from typing import Any

from plantar_dash.analyses.findings import attention
from plantar_dash.cli.commands import add_reading_options, given_answers, outcomes_reply
from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study, whole
from plantar_dash.console.reply import Reply, show_progress
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import listing, local_day
from plantar_dash.pipeline import deleting, mending, stored_readings
from plantar_dash.pipeline.deleting import Deletion, Upload
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.stored_readings import StoredFile
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

_NUMBER = whole(1, 2**62)


def _summary(upload: Upload) -> str:
    totals = Counter(outcome.status for outcome in upload.files)
    files = ", ".join(f"{number} {status}" for status, number in totals.items())
    day = local_day(upload.at) if upload.at else ""
    return f"Upload {upload.number}  {day:11}  {files}  ({upload.files[0].path})"


def _files_of(study: Study, upload: Upload) -> tuple[list[dict[str, Any]], list[str]]:
    file_of = recordings.files_of_recordings(study)
    entries: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in recordings.entries(study, None):
        entries[file_of[entry.id]].append(entry)
    files, lines = [], []
    for outcome in upload.files:
        own = [{"recording": entry.id, "title": entry.title} for entry in entries[outcome.sha256]]
        files.append({"path": outcome.path, "status": outcome.status, "reason": outcome.reason, "recordings": own})
        lines.append(f"{outcome.status:11} {outcome.path}: {outcome.reason}")
        lines += [f"    recording {one['recording']}: {one['title']}" for one in own]
    return files, lines


def uploads(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    if arguments.upload:
        upload = deleting.require_upload(study, arguments.upload)
        files, lines = _files_of(study, upload)
        return Reply({"upload": upload.number, "files": files}, "\n".join(lines))
    found = deleting.uploads(study)
    listed = [
        {"upload": one.number, "stored_utc": one.at, "who": one.uploader, "files": len(one.files)} for one in found
    ]
    return Reply({"uploads": listed}, "\n".join(map(_summary, found)) or "Nothing has been uploaded.")


def _file_called(study: Study, name: str) -> StoredFile:
    ending = "/" + name.replace("\\", "/").casefold()
    files = stored_readings.by_hash(study).values()
    found = [file for file in files if any(f"/{one.path}".casefold().endswith(ending) for one in file.imports)]
    if not found:
        raise Refused(f"The study has no file called {name}. `uploads NUMBER` lists the names.")
    if len(found) > 1:
        raise Refused(f"{len(found)} stored files are called {name}. Add its folder, or give --recording or --upload.")
    return found[0]


def _chosen_files(study: Study, arguments: Namespace) -> list[StoredFile]:
    files = [_file_called(study, name) for name in arguments.names]
    for entry_id in arguments.recording:
        if (file := stored_readings.of_recording(study, entry_id)) is None:
            raise Refused(f"There is no recording {entry_id} with a stored file. `uploads NUMBER` lists them.")
        files.append(file)
    if arguments.upload:
        stored = stored_readings.by_hash(study)
        hashes = [one.sha256 for one in deleting.require_upload(study, arguments.upload).outcomes]
        files += [stored[sha256] for sha256 in hashes if sha256 in stored]
    if not files:
        raise Refused("That upload has no stored file.")
    return list({file.sha256: file for file in files}.values())


def _answers_reply(study: Study, files: list[StoredFile]) -> Reply:
    listed, lines = [], []
    for file in files:
        settled = stored_readings.settled_questions(study, file)
        answers = [vars(one.question) | {"answer": one.answer} for one in settled]
        listed.append({"path": file.outcome.path, "format": file.format, "answers": answers})
        lines.append(f"{file.outcome.path}: {file.format}")
        for one in settled:
            others = ", ".join(option for option in one.question.options if option != one.answer)
            lines.append(f"    {one.question.key}={one.answer}" + (f"  (also possible: {others})" if others else ""))
    return Reply(
        {"files": listed}, "\n".join([*lines, "Nothing was changed. Add --answer or --mapping to read again."])
    )


def reread(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    files = _chosen_files(study, arguments)
    if not (answers := given_answers(arguments)):
        return _answers_reply(study, files)
    done = mending.read_again(study, files, answers, show_progress(), remember=not arguments.only_these)
    attention.refresh(study, show_progress())
    reply = outcomes_reply(study, done)
    stored = stored_readings.by_hash(study)
    used = {key for file in files for key in stored[file.sha256].read_with or ()}
    if not reply.refused and (unused := sorted(dict(arguments.answer).keys() - used)):
        words = f"None of these files asks {listing(unused)}. Leave out --answer to see their questions."
        return Reply(reply.data | {"unused_answers": unused}, f"{reply.text}\n{words}", refused=True)
    return reply


def _deletion_reply(deletion: Deletion, *, is_done: bool, more_notes: tuple[str, ...] = ()) -> Reply:
    sheets = deletion.sheets
    data = {
        "deleted": is_done,
        "recordings": [{"recording": entry.id, "title": entry.title} for entry in deletion.entries],
        "participants": list(deletion.people.gone.values()),
        "still_listed": list(deletion.people.kept.values()),
        "changed_participants": len(sheets.people) if sheets else 0,
        "files": deletion.files,
        "shared_files": deletion.shared_files,
        "waiting_files": deletion.waiting_files,
        "results": len(deletion.results),
        "references": [stored.name for stored in deletion.results if stored.name],
    }
    lines = ["This deleted:" if is_done else "This would delete:", *(f"- {line}" for line in deletion.lines)]
    closing = [] if is_done else ["Nothing was changed. Add --yes to delete, which cannot be undone."]
    return Reply(data, "\n".join([*lines, *deletion.notes, *more_notes, *closing]))


def delete(arguments: Namespace) -> Reply:
    work = deleting.delete_recording if arguments.yes else deleting.plan_deletion
    return _deletion_reply(work(open_study(arguments.study), arguments.recording), is_done=arguments.yes)


def undo(arguments: Namespace) -> Reply:
    work = deleting.undo_upload if arguments.yes else deleting.plan_undo
    deletion = work(open_study(arguments.study), arguments.upload)
    return _deletion_reply(deletion, is_done=arguments.yes, more_notes=(deleting.NOT_UNDONE,))


def _add_uploads_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "upload", type=_NUMBER, nargs="?", metavar="UPLOAD", help="list this one's files and recordings"
    )
    add_study(parser)


def _add_reread_options(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="a stored file's name, with folders if it repeats")
    add_study(parser)
    parser.add_argument("--recording", type=_NUMBER, action="append", default=[], metavar="N", help="its file")
    parser.add_argument("--upload", type=_NUMBER, metavar="N", help="all its stored files")
    parser.add_argument("--only-these", action="store_true", help="do not keep the answers for later files")
    add_reading_options(parser)


def _check_reread(arguments: Namespace) -> None:
    if not (arguments.names or arguments.recording or arguments.upload):
        raise Refused("say which files to read again: by NAME, --recording or --upload")


def _add_confirmation(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--yes", action="store_true", help="delete; this cannot be undone")


def _add_delete_options(parser: ArgumentParser) -> None:
    parser.add_argument("recording", type=_NUMBER, metavar="RECORDING", help="its number, from `uploads UPLOAD`")
    _add_confirmation(parser)


def _add_undo_options(parser: ArgumentParser) -> None:
    parser.add_argument("upload", type=_NUMBER, metavar="UPLOAD", help="its number, from `uploads`")
    _add_confirmation(parser)


COMMANDS = [
    Command("uploads", "list the uploads, or the files and recordings of one", _add_uploads_options, uploads),
    Command(
        "reread", "read stored files again with another mapping or answer", _add_reread_options, reread, _check_reread
    ),
    Command("delete", "delete a recording; without --yes, only list what would go", _add_delete_options, delete),
    Command("undo", "undo an upload; without --yes, only list what would go", _add_undo_options, undo),
]
