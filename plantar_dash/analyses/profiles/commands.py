"""The commands `profiles`, `compare`, `release` and `assign`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import get_args

from plantar_dash.analyses.profiles.analysis import GROUPS, METHODS, PROFILES
from plantar_dash.analyses.profiles.documents import comparisons, groups, output
from plantar_dash.analyses.profiles.documents.outcomes import outcomes_as_data, outcomes_as_text
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import (
    RELEASE_BELOW,
    RELEASE_THRESHOLDS,
    Algorithm,
    Distance,
    Method,
)
from plantar_dash.analyses.profiles.outcomes.testing import outcomes_of, view_of
from plantar_dash.analyses.profiles.references import assign_files, open_reference
from plantar_dash.analyses.profiles.release import pressure_release, standing_sets
from plantar_dash.analyses.profiles.side_by_side import side_by_side
from plantar_dash.console.command import Command
from plantar_dash.console.options import SEED, add_study, add_where, refuse_unused
from plantar_dash.console.reply import Reply, files_in, show_progress, with_flow
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Quantity
from plantar_dash.model.wording import listing
from plantar_dash.numerics.presets import Preprocessing, Preset, SampleChoice
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, other_sets, select, set_described_by
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.pipeline.flow import flow_of
from plantar_dash.pipeline.opening import open_study
from plantar_dash.study import results
from plantar_dash.study.store import Study


def _add_cohort_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--group", action="append", default=[], metavar="NAME", help="only this group; may be repeated")
    parser.add_argument("--set", metavar="WORDS", help="which recordings, such as walking (default: most feet)")
    add_where(parser)
    parser.add_argument(
        "--release-below", type=float, choices=RELEASE_THRESHOLDS, default=RELEASE_BELOW, help="share of standing load"
    )


def _add_analysis_options(parser: ArgumentParser) -> None:
    _add_cohort_options(parser)
    parser.add_argument("--preset", choices=get_args(Preset), default="standard")
    parser.add_argument("--signal", choices=get_args(Quantity), default="pressure", help="what to cluster the feet by")
    parser.add_argument("--fence", type=float, metavar="IQR", help="width of the fence; 0 is off")
    parser.add_argument("--span", type=float, metavar="SHARE", help="smoothing window, such as 0.05; 0 is off")
    parser.add_argument("--samples", choices=get_args(SampleChoice), help="loaded means standing, or foot contact")
    parser.add_argument("--distance", choices=get_args(Distance), default="rpp")
    parser.add_argument("--algorithm", choices=get_args(Algorithm), default="kmedoids")
    parser.add_argument("--k", type=int, metavar="N", help="clusters, or minPts for DBSCAN (default: by silhouette)")
    parser.add_argument("--balanced", action="store_true", help="equally many people from each group")
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")


def _add_profiles_options(parser: ArgumentParser) -> None:
    _add_analysis_options(parser)
    parser.add_argument("--stability", action="store_true", help="add each profile's stability, and the verdict")
    parser.add_argument("--outcome", metavar="COLUMN", help="odds ratios by profile; also COLUMN=VALUE or COLUMN>=N")
    parser.add_argument("--adjust", action="append", default=[], metavar="COLUMN", help="adjust the outcome for this")
    parser.add_argument("--save", metavar="NAME", help="save the profiles by name, and use them for participants")


def _add_compare_options(parser: ArgumentParser) -> None:
    parser.add_argument("what", choices=("methods", "groups"))
    _add_analysis_options(parser)


def _add_assign_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    parser.add_argument("--profiles", required=True, metavar="NAME")


def _method(arguments: Namespace) -> Method:
    return Method(arguments.distance, arguments.algorithm, arguments.k, arguments.seed)


def _preprocessing(arguments: Namespace) -> Preprocessing:
    return Preprocessing.of(
        arguments.preset,
        fence_iqr=arguments.fence,
        span=arguments.span,
        samples=arguments.samples,
        quantity=arguments.signal,
    )


def _check_settings(arguments: Namespace) -> None:
    _method(arguments)
    _preprocessing(arguments)


def _check_compare(arguments: Namespace) -> None:
    if arguments.what == "methods":
        refuse_unused(arguments, ("--distance", "--algorithm", "--k"), "compare methods, which tries every method")
    else:
        refuse_unused(arguments, ("--balanced",), "compare groups, which always adds a balanced sample")
    _check_settings(arguments)


def _request(study: Study, arguments: Namespace) -> ProfileRequest:
    kind = set_described_by(study, arguments.set) if arguments.set else None
    balanced_seed = arguments.seed if arguments.balanced else None
    selection = Selection(kind, tuple(arguments.group), balanced_seed, checked(study, arguments.where))
    return ProfileRequest(selection, _preprocessing(arguments), _method(arguments), arguments.release_below)


def profiles(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    result_id = running.run(study, PROFILES, _request(study, arguments), show_progress(), review=arguments.stability)
    view = view_of(arguments.outcome, arguments.adjust)
    outcomes = outcomes_of(PROFILES.open(study, result_id, view)) if view else None
    if arguments.save:
        running.save(study, PROFILES, result_id, arguments.save)
    result = running.load(study, PROFILES, result_id)
    if not arguments.stability:  # What is printed must not depend on what was run before.
        result = replace(result, review=None)
    others = other_sets(study, result.set)
    data = output.as_data(result, others)
    text = output.as_text(result, others)
    if outcomes:
        data["outcomes"] = outcomes_as_data(outcomes)
        text += f"\n\n{outcomes_as_text(result, outcomes)}"
    reply = Reply(data, text)
    return with_flow(reply, study, result.request.selection.where, results.flow(study, result_id))


def compare(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    request = _request(study, arguments)
    if arguments.what == "methods":
        result_id = running.run(study, METHODS, request, show_progress())
        methods = running.load(study, METHODS, result_id)
        notes = comparisons.methods_notes(methods)
        summary = " ".join(
            [comparisons.methods_finding(methods), comparisons.best_words(methods), comparisons.ROUGHLY, *notes]
        )
        table = comparisons.methods_table(methods)
    else:
        result_id = running.run(study, GROUPS, request, show_progress())
        sides = side_by_side(running.load(study, GROUPS, result_id))
        summary = groups.summary(sides)
        table = groups.table(sides)
    reply = Reply({"summary": summary, "rows": table.to_records()}, f"{summary}\n\n{table.to_text()}")
    return with_flow(reply, study, request.selection.where, results.flow(study, result_id))


def release(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    kind = set_described_by(study, arguments.set) if arguments.set else standing_sets(study)[0][0]
    where = checked(study, arguments.where)
    cohort = select(study, Selection(kind, tuple(arguments.group), where=where))
    found = pressure_release(study, cohort, arguments.release_below, show_progress())
    summary = " ".join([*comparisons.release_finding(found), comparisons.release_evidence(found)]).strip()
    means = comparisons.release_table(found)
    tests = comparisons.release_tests_table(found)
    data = {"summary": summary, "set": str(kind), "means": means.to_records(), "tests": tests.to_records()}
    reply = Reply(data, "\n\n".join([f"{summary} ({kind})", means.to_text(), tests.to_text()]))
    return with_flow(reply, study, where, flow_of(cohort.stages, cohort.entries)[:-1])


def assign(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    stored, reference = open_reference(study, arguments.profiles)
    assigned = assign_files(study, files_in(arguments.paths), reference, show_progress())
    if not assigned:
        raise Refused(f"There is no recording in {listing(arguments.paths)}. Check the path.")
    data = output.assignments_as_data(assigned) | {"profiles": arguments.profiles, "version": stored.version}
    return Reply(data, output.assignments_as_text(assigned, reference), refused=bool(data["refused"]))


COMMANDS = [
    Command("profiles", PROFILES.purpose, _add_profiles_options, profiles, _check_settings),
    Command("compare", "compare all methods, or two groups", _add_compare_options, compare, _check_compare),
    Command("release", "pressure release per episode and group, with tests", _add_cohort_options, release),
    Command("assign", "place recordings against saved profiles, without storing them", _add_assign_options, assign),
]
