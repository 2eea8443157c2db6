"""The commands that keep a study safe: `check`, `backup`, `restore`, `audit` and `user`."""

import getpass
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study, refuse_unused
from plantar_dash.console.reply import Reply, show_progress
from plantar_dash.console.streams import piped_line
from plantar_dash.model.actor import ROLES
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.pipeline.opening import open_as_found, open_study, read_signals
from plantar_dash.present.audit import audit_table
from plantar_dash.study import accounts, backups, checking, stored_files
from plantar_dash.study.backups import back_up
from plantar_dash.study.store import Study


def _add_backup_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")


def _add_restore_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("file", type=Path, metavar="FILE")


def _add_user_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("action", choices=("add", "remove", "list", "password", "role"))
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("--role", choices=list(ROLES), help="default: viewer; the first account is an admin")


def _check_user(arguments: Namespace) -> None:
    action = arguments.action
    if action == "list" and arguments.name:
        raise Refused("user list takes no NAME")
    if action != "list" and not arguments.name:
        raise Refused(f"user {action} needs a NAME")
    if action == "role" and not arguments.role:
        raise Refused("user role needs --role")
    if action not in ("add", "role"):
        refuse_unused(arguments, ("--role",), f"user {action}")


def check(arguments: Namespace) -> Reply:

    found = checking.check(open_study(arguments.study), show_progress())
    verdict = f"The catalogue and {count(found.files, 'stored file')} are whole."
    if found.problems:
        verdict = (
            f"{count(len(found.problems), 'problem')}. Importing a damaged file's source again repairs it. "
            "Otherwise restore the latest backup into a new folder."
        )
    repairs = [f"Rebuilt {place} from its original." for place in found.repaired]
    data = {"ok": not found.problems, "files": found.files, "problems": found.problems}
    if found.repaired:
        data["repaired"] = found.repaired
    return Reply(data, "\n".join([*repairs, *found.problems, verdict]), refused=bool(found.problems))


def backup(arguments: Namespace) -> Reply:

    done = back_up(open_as_found(arguments.study), arguments.out, show_progress())
    lines = [
        f"Wrote {arguments.out}, with {count(done.files, 'stored file')}. It holds patient data, and is not encrypted."
    ]
    if done.problems:
        lines += ["The study is damaged, so the backup is incomplete:", *done.problems]
    data = {"out": str(arguments.out), "files": done.files, "problems": done.problems}
    return Reply(data, "\n".join(lines), refused=bool(done.problems))


def restore(arguments: Namespace) -> Reply:

    study = backups.restore(arguments.file, arguments.study.expanduser(), show_progress(), read_signals)
    lacking = [stored_files.fault_of(study, path) for path in stored_files.listed_files(study) if not path.exists()]
    lines = [f"Restored and checked the study in {study.folder}. Erase again anyone who was erased since this backup."]
    if lacking:
        lines += ["The backup was made of a damaged study. Import the sources of these files again:", *lacking]
    return Reply({"study": str(study.folder), "problems": lacking}, "\n".join(lines))


def audit(arguments: Namespace) -> Reply:

    table = audit_table(open_study(arguments.study))
    return Reply({"lines": table.to_records()}, table.to_text())


def _new_password() -> str:
    """Never an option, since other users can read a command line."""
    if not sys.stdin.isatty():
        return piped_line()
    if (password := getpass.getpass("New password: ")) != getpass.getpass("Once more: "):
        raise Refused("The two passwords differ. Nothing was changed.")
    return password


def _study_to_add_to(folder: Path) -> Study:
    """Only an empty folder that somebody has made becomes a study, so a mistyped name cannot."""
    place = folder.expanduser()
    if not place.is_dir():
        raise Refused(f"There is no study in {folder}. Check the name. For a new study, make the folder first.")
    is_empty = all(path.name == "lost+found" for path in place.iterdir())  # A new disk has that one.
    return open_study(folder, create=is_empty)


def user(arguments: Namespace) -> Reply:
    action = arguments.action
    name = arguments.name
    study = _study_to_add_to(arguments.study) if action == "add" else open_study(arguments.study)
    if action == "add":
        accounts.add(study, name, arguments.role or ("viewer" if accounts.exist(study) else "admin"), _new_password())
    elif action == "password":
        accounts.set_password(study, accounts.require(study, name).name, _new_password())
    elif action == "role":
        accounts.set_role(study, name, arguments.role)
    elif action == "remove":
        accounts.remove(study, name)
    everyone = accounts.listed(study)
    text = "\n".join(f"{one.role:7} {one.name}" for one in everyone) or "No accounts: the launch link opens this study."
    return Reply({"users": [vars(one) for one in everyone]}, text)


COMMANDS = [
    Command("check", "verify the catalogue and every stored file", add_study, check),
    Command("backup", "write a study, even a running one, to one file", _add_backup_options, backup),
    Command("restore", "make a study from a backup, in a new folder", _add_restore_options, restore),
    Command("audit", "list who imported, corrected, exported or erased what", add_study, audit),
    Command(
        "user",
        "manage accounts; a password is asked for, or read from standard input",
        _add_user_options,
        user,
        _check_user,
    ),
]
