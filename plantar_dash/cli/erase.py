"""The `erase` command."""

from argparse import ArgumentParser, Namespace

from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study
from plantar_dash.console.reply import Reply
from plantar_dash.pipeline import erasure
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import member_called


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("participant", metavar="ID")
    add_study(parser)
    parser.add_argument("--yes", action="store_true", help="erase; this cannot be undone")


def run(arguments: Namespace) -> Reply:

    study = open_study(arguments.study)
    member = member_called(study, arguments.participant, also=erasure.departed_members(study))
    plan = erasure.plan(study, member.key)
    if arguments.yes:
        erasure.stop_using_and_erase(study, member.key)
        heading = f"Erased {member.person.id}. This deleted:"
        closing = erasure.OUT_OF_REACH
    else:
        heading = f"Erasing {member.person.id} would delete:"
        closing = "Nothing was changed. Add --yes to erase, which cannot be undone."
    data = {
        "participant": member.person.id,
        "erased": arguments.yes,
        "former_names": sorted(plan.who.former_names),
        "recordings": len(plan.entries),
        "files": len(plan.files.own),
        "shared_files": len(plan.files.shared),
        "waiting_files": len(plan.own_waiting),
        "shared_waiting_files": len(plan.shared_waiting),
        "results": len(plan.results),
        "references": [stored.name for stored in plan.results if stored.name],
    }
    return Reply(data, "\n".join([heading, *(f"- {line}" for line in plan.lines), closing]))


COMMANDS = [
    Command(
        "erase", "stop using a participant and erase them; without --yes, only list what would go", add_arguments, run
    )
]
