"""The `gait` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, get_args

from plantar_dash.analyses.gait import document as about
from plantar_dash.analyses.gait import finding
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.analyses.gait.finding import Gait
from plantar_dash.analyses.gait.method.settings import MOST_MODELS, Feet, GaitMethod, Kernel
from plantar_dash.analyses.gait.people import feet_table, source_words, steps_as_data
from plantar_dash.console.command import Command
from plantar_dash.console.options import SEED, add_out, add_saving, add_study, add_where, check_saving, whole
from plantar_dash.console.reply import Reply, files_in, show_progress, with_flow, write_result
from plantar_dash.model.errors import Refused
from plantar_dash.model.file_names import file_names
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, set_described_by
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.references import saved_as
from plantar_dash.present.table import left_out_data
from plantar_dash.study.store import Study


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--clusters", type=whole(2, MOST_MODELS), metavar="C", help="default: 2, or 4 for both feet unmirrored"
    )
    parser.add_argument(
        "--feet",
        choices=get_args(Feet),
        default=GaitMethod.feet,
        help="default: mirrored; both takes the feet as they are, without mirroring",
    )
    parser.add_argument("--kernel", choices=get_args(Kernel), default="gaussian")
    parser.add_argument("--set", metavar="WORDS", help="which recordings, such as pedar (default: the most)")
    add_where(parser)
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")
    add_saving(parser, "place the steps in PATH")
    add_out(parser)


def _place(study: Study, name: str, paths: list[Path]) -> Reply:
    result = finding.load_gait(study, saved_as(study, name, finding.KIND).id)
    walkers, refused = finding.walkers_in_files(study, files_in(paths), result, show_progress())
    if not walkers:
        raise Refused(" ".join(["No step could be placed.", *(f"{path}: {why}" for path, why in refused[:3])]))
    placed = finding.place_steps(walkers, result)
    names = file_names([*dict(refused), *(walker.entry.path for walker in walkers)])
    data = {
        "steps": steps_as_data(walkers, placed),
        "refused": [{"file": names[path], "path": path, "reason": why} for path, why in refused],
    }
    lines = [
        feet_table(walkers, placed)[0].to_text(),
        source_words(placed),
        *(f"{path}: refused. {why}" for path, why in refused),
    ]
    return Reply(data, "\n".join(lines), refused=bool(refused))


def _as_data(result: Gait) -> dict[str, Any]:
    groups = None
    if test := result.group_test:
        groups = {"people": test.people, "accuracy": test.right / test.people, "majority": test.majority}
    return {
        "objective": result.models.objective,
        "agreement": result.agreement,
        "set": str(result.set),
        "folds": [{"steps": steps, "agreement": share} for steps, share in result.identification.folds],
        "groups": groups,
        "steps": steps_as_data(result.sample.walkers, result.placed),
        "left_out": left_out_data(result.left_out),
    }


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    if arguments.model:
        return _place(study, arguments.model, arguments.paths)
    sets = finding.walking_sets(study)
    chosen_set = set_described_by(study, arguments.set, sets) if arguments.set else None
    method = GaitMethod(feet=arguments.feet, clusters=arguments.clusters, kernel=arguments.kernel, seed=arguments.seed)
    result_id = running.run(
        study,
        GAIT,
        finding.GaitRequest(Selection(chosen_set, where=checked(study, arguments.where)), method),
        show_progress(),
    )
    if arguments.save:
        running.save(study, GAIT, result_id, arguments.save)
    opened = GAIT.open(study, result_id)
    write_result(GAIT, opened, arguments.out)

    result = opened.result
    lines = [f"{about.headline(result)} {about.firmness(result)} {about.firmness_evidence(result)}"]
    for label in range(len(result.names)):
        lines.append(f"Model {about.model_title(result, label)}: {(result.labels == label).sum():,} steps")
    lines.append(source_words(result.placed))
    lines.append(f"{about.agreement_words(result)} {about.NOT_DIAGNOSTIC}")
    if result.group_test:
        lines += about.groups_section(result).lead
    lines += [f"Left out: {one.entry.label}. {one.reason}" for one in result.left_out]
    lines += [f"Left out: recordings of another set ({other}); see --set." for other, _ in sets if other != result.set]
    lines.append(about.settings_words(result))
    return with_flow(Reply(_as_data(result), "\n".join(lines)), study, opened.where, opened.flow)


def check(arguments: Namespace) -> None:
    check_saving(arguments, ("--clusters", "--feet", "--kernel"))


COMMANDS = [Command(GAIT.name, GAIT.purpose, add_arguments, run, check)]
