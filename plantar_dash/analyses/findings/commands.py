"""The `findings` command."""

from argparse import Namespace

from plantar_dash.analyses.findings import attention, wording
from plantar_dash.analyses.findings.attention import Attention, Raised
from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study
from plantar_dash.console.reply import Reply, show_progress
from plantar_dash.model.wording import count, date_words
from plantar_dash.pipeline.opening import open_study


def _line(raised: Raised) -> str:
    finding = raised.finding
    recorded = f" Recorded on {date_words(finding.date)}." if finding.date else ""
    return f"  {finding.rule.title}: {finding.words}{recorded}"


def _text(found: Attention) -> str:
    lines = [wording.headline(found)]
    for standing in found.needing:
        lines += ["", standing.member.person.id, *map(_line, standing.open)]
    lines += ["", wording.coverage(found)]
    if found.seen:
        lines.append(f"Marked as seen, and not listed: {count(len(found.seen), 'finding')}.")
    if found.with_gaps:
        lines.append(f"Not fully checked: {count(len(found.with_gaps), 'person')}. --json gives the reasons.")
    if found.is_synthetic:
        lines.append("It has synthetic data.")
    return "\n".join(lines)


def run(arguments: Namespace) -> Reply:
    found = attention.current(open_study(arguments.study), show_progress())
    data = {
        "findings": [wording.record(raised) for raised in found.open],
        "seen": [wording.record(raised) for raised in found.seen],
        "checked": dict(found.judged_by_subject),
        "not_checked": wording.not_checked(found),
        "synthetic": found.is_synthetic,
    }
    return Reply(data, _text(found))


COMMANDS = [Command("findings", "list who needs attention, most urgent first", add_study, run)]
