"""One function per command. Each imports what it needs, so that none pays for another's libraries."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from plantar_dash.cli.reply import Reply, files_in, note_export, show_progress, write_private
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.sway import MARKERS_QUESTION
from plantar_dash.model.wording import count, duration, listing
from plantar_dash.study import audit, references, results
from plantar_dash.study import outcomes as study_outcomes
from plantar_dash.study.store import Study
from plantar_dash.workflows.opening import open_study

if TYPE_CHECKING:
    from plantar_dash.workflows.profiles import ProfileRequest


def _answers(arguments: Namespace) -> dict[str, str]:
    from plantar_dash.readers.mapped import ANY_MAPPING, parse_mapping

    answers = dict(arguments.answer)
    if arguments.mapping:
        answers[ANY_MAPPING] = to_json(parse_mapping(arguments.mapping.read_text(encoding="utf-8-sig")))
    return answers


def _how_to_answer(question: Question) -> str:
    if question.key.startswith(MARKERS_QUESTION):
        return f"\n    --answer {question.key}=left-hip:NAME,left-ankle:NAME,right-ankle:NAME,..."
    if not question.options:
        return "\n    Map it on the dashboard's Upload page, or give --mapping FILE.json"
    return "".join(f"\n    --answer {question.key}={answer}  ({words})" for answer, words in question.options.items())


def serve(arguments: Namespace) -> Reply:
    from plantar_dash.web import serving

    study = serving.chosen_study(arguments.study, demo=arguments.demo, progress=show_progress())
    serving.serve(study, arguments.host, arguments.port, arguments.proxy, open_browser=not arguments.no_browser)
    return Reply({}, "")


def demo(arguments: Namespace) -> Reply:
    from plantar_dash.demo.files import write_cohort, write_companions

    paths = write_cohort(
        arguments.folder,
        arguments.patients,
        arguments.volunteers,
        arguments.seed,
        arguments.followed_up,
        arguments.companions,
    )
    if arguments.companions:
        paths += write_companions(arguments.folder, arguments.patients, arguments.volunteers, arguments.seed)
    text = f"Wrote {count(len(paths), 'file')} of synthetic recordings and participants to {arguments.folder}."
    text += " Add --companions for walks, thermograms and sway trials." * (not arguments.companions)
    return Reply({"files": [path.relative_to(arguments.folder).as_posix() for path in paths], "synthetic": True}, text)


def inspect(arguments: Namespace) -> Reply:
    from plantar_dash.workflows.inspecting import inspect_file

    known = study_outcomes.answers(open_study(arguments.study)) if arguments.study else {}
    try:
        found = inspect_file(arguments.file, known | _answers(arguments))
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
    lines += [count(len(found["participants"]), "participant")] * bool(found["participants"])
    return Reply(found, "\n".join([*lines, *found["notes"]]))


def import_(arguments: Namespace) -> Reply:
    from plantar_dash.workflows import columns
    from plantar_dash.workflows.importing import import_files

    files = files_in(arguments.paths)
    answers = _answers(arguments)
    study = open_study(arguments.study, create=True)
    decided = [columns.admit(study, heading) for heading in arguments.admit]
    decided += [columns.hold_back(study, heading) for heading in arguments.hold_back]
    outcomes = import_files(study, files, answers, show_progress())
    unmet = columns.in_no_sheet(study, [*arguments.admit, *arguments.hold_back])
    decided += [f"No sheet so far has values under “{heading}”. Check the spelling." for heading in unmet]
    lines = [f"{o.status:11} {o.path}: {o.reason}{_how_to_answer(o.question) if o.question else ''}" for o in outcomes]
    totals = Counter(outcome.status for outcome in outcomes)
    lines.append(", ".join(f"{number} {status}" for status, number in totals.items()))
    listed = [
        {"file": o.file, "path": o.path, "status": o.status, "reason": o.reason}
        | ({"question": vars(o.question)} if o.question else {})
        for o in outcomes
    ]
    found = {"files": listed} | ({"columns": decided} if decided else {})
    return Reply(
        found, "\n".join([*lines, *decided]), refused=bool(totals["refused"] or totals["needs-input"] or unmet)
    )


def _request(study: Study, arguments: Namespace) -> "ProfileRequest":
    from plantar_dash.workflows.cohort import Selection, set_described_by
    from plantar_dash.workflows.profiles import ProfileRequest

    kind = set_described_by(study, arguments.set) if arguments.set else None
    selection = Selection(kind, tuple(arguments.group), arguments.seed if arguments.balanced else None)
    return ProfileRequest(selection, arguments.preprocessing, arguments.method, arguments.release_below)


def profiles(arguments: Namespace) -> Reply:
    from plantar_dash.report import profiles_output
    from plantar_dash.workflows.cohort import other_sets
    from plantar_dash.workflows.profiles import find_and_review, find_profiles, load_profiles

    study = open_study(arguments.study)
    find = find_and_review if arguments.stability else find_profiles
    result_id = find(study, _request(study, arguments), show_progress())
    if arguments.save:
        references.save(study, result_id, arguments.save)
    result = load_profiles(study, result_id)
    if not arguments.stability:  # What is printed must not depend on what was run before.
        result = replace(result, review=None)
    others = other_sets(study, result.set)
    return Reply(profiles_output.as_data(result, others), profiles_output.as_text(result, others))


def compare(arguments: Namespace) -> Reply:
    from plantar_dash.report import comparisons as words
    from plantar_dash.report import groups
    from plantar_dash.workflows import comparisons
    from plantar_dash.workflows.side_by_side import side_by_side

    study = open_study(arguments.study)
    if arguments.what == comparisons.METHODS:
        result_id = comparisons.compare_methods(study, _request(study, arguments), show_progress())
        methods = results.load(study, arguments.what, result_id, comparisons.MethodComparison)
        summary, table = f"{words.methods_finding(methods)} {words.ROUGHLY}", words.methods_table(methods)
    else:
        result_id = comparisons.compare_groups(study, _request(study, arguments), show_progress())
        sides = side_by_side(results.load(study, arguments.what, result_id, comparisons.GroupComparison))
        summary, table = groups.summary(sides), groups.table(sides)
    return Reply({"summary": summary, "rows": table.to_records()}, f"{summary}\n\n{table.to_text()}")


def release(arguments: Namespace) -> Reply:
    from plantar_dash.report import comparisons as words
    from plantar_dash.workflows.cohort import Selection, select, set_described_by
    from plantar_dash.workflows.release import pressure_release, standing_sets

    study = open_study(arguments.study)
    kind = set_described_by(study, arguments.set) if arguments.set else standing_sets(study)[0][0]
    cohort = select(study, Selection(kind, tuple(arguments.group)))
    found = pressure_release(study, cohort, arguments.release_below, show_progress())
    summary, means, tests = (
        " ".join(words.release_finding(found)),
        words.release_table(found),
        words.release_tests_table(found),
    )
    data = {"summary": summary, "set": str(kind), "means": means.to_records(), "tests": tests.to_records()}
    return Reply(data, "\n\n".join([f"{summary} ({kind})", means.to_text(), tests.to_text()]))


def assign(arguments: Namespace) -> Reply:
    from plantar_dash.report.profiles_output import assignments_as_data, assignments_as_text
    from plantar_dash.workflows.references import assign_files, open_reference

    study = open_study(arguments.study)
    stored, reference = open_reference(study, arguments.profiles)
    if not (assigned := assign_files(study, files_in(arguments.paths), reference, show_progress())):
        raise Refused(f"There is no recording in {listing(arguments.paths)}. Check the path.")
    data = assignments_as_data(assigned) | {"profiles": arguments.profiles, "version": stored.version}
    return Reply(data, assignments_as_text(assigned, reference), refused=bool(data["refused"]))


def report(arguments: Namespace) -> Reply:
    from plantar_dash.report import documents, html
    from plantar_dash.report.workbook import workbook
    from plantar_dash.workflows.references import open_reference
    from plantar_dash.workflows.roster import member_called

    study = open_study(arguments.study)
    if arguments.participant is not None:
        member = member_called(study, arguments.participant)
        write_private(arguments.out, html.render(documents.participant_report(study, member)).encode())
        audit.record(study, "export", "Wrote a participant's report", [member.key])
    else:
        stored, result = open_reference(study, arguments.profiles)
        if arguments.out.suffix.casefold() == ".xlsx":
            write_private(arguments.out, workbook(documents.all_tables(study, stored, result)))
        else:
            write_private(arguments.out, html.render(documents.study_report(study, stored, result)).encode())
        note_export(study, stored.id)
    return Reply({"out": str(arguments.out)}, f"Wrote {arguments.out}.")


COMMANDS: dict[str | None, Callable[[Namespace], Reply]] = {
    None: serve,
    "demo": demo,
    "inspect": inspect,
    "import": import_,
    "profiles": profiles,
    "compare": compare,
    "release": release,
    "assign": assign,
    "report": report,
}
