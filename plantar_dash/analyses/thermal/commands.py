"""The `thermal` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from plantar_dash.analyses.thermal import finding
from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.analyses.thermal.documents import classification as classified
from plantar_dash.analyses.thermal.documents import groups as about
from plantar_dash.analyses.thermal.documents.classification import FOR_RESEARCH
from plantar_dash.analyses.thermal.finding import Thermal
from plantar_dash.console.command import Command
from plantar_dash.console.options import SEED, add_out, add_saving, add_study, add_where, check_saving, refuse_unused
from plantar_dash.console.reply import Reply, files_in, show_progress, with_flow, write_result
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.file_names import file_names
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, set_described_by
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.references import saved_as
from plantar_dash.present.table import Cell, Table, left_out_data
from plantar_dash.study.store import Study


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--no-model", action="store_true", help="features alone: no classifier, no left against right")
    parser.add_argument("--positive", metavar="GROUP", help="the group to recognise (default: the patients of two)")
    parser.add_argument("--against", metavar="GROUP", help="the group to tell it from (default: all others)")
    parser.add_argument("--set", metavar="WORDS", help="real or synthetic (default: the most)")
    add_where(parser)
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")
    add_saving(parser, "score the thermograms in PATH")
    add_out(parser)


def _score(study: Study, name: str, paths: list[Path]) -> Reply:
    result = finding.load_thermal(study, saved_as(study, name, finding.KIND).id)
    sessions, refused = finding.feet_in_files(study, files_in(paths), result, show_progress())
    if not sessions:
        raise Refused(" ".join(["No thermogram could be scored.", *(f"{path}: {why}" for path, why in refused[:3])]))
    rows: list[list[Cell]] = []
    for feet in sessions:
        label = feet[0].entry.label
        model = finding.model_for(feet[0].entry, result)
        resemblance = round(model.found.resemblance([foot.features for foot in feet]), 3)
        rows.append([label.participant, label.session, len(feet), model.positive, resemblance])
    table = Table(["Participant", "Session", "Feet", "Group", "Resemblance"], rows)
    names = file_names([*dict(refused), *(foot.entry.path for feet in sessions for foot in feet)])
    data = {
        "scores": table.to_records(),
        "refused": [{"file": names[path], "path": path, "reason": why} for path, why in refused],
    }
    lines = [table.to_text(), FOR_RESEARCH, *(f"{path}: refused. {why}" for path, why in refused)]
    return Reply(data, "\n".join(lines), refused=bool(refused))


def _as_data(result: Thermal) -> dict[str, Any]:
    model = result.model
    return {
        "feet": about.feet_as_data(result.feet),
        "model": None if isinstance(model, Unavailable) else classified.model_as_data(model),
        "no_model_reason": model.reason if isinstance(model, Unavailable) else None,
        "set": str(result.set),
        "asymmetry": about.pairs_as_data(result),
        "left_out": left_out_data(result.left_out),
    }


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    if arguments.model:
        return _score(study, arguments.model, arguments.paths)
    sets = finding.thermogram_sets(study)
    chosen_set = set_described_by(study, arguments.set, sets) if arguments.set and sets else None
    request = finding.ThermalRequest(
        selection=Selection(chosen_set, where=checked(study, arguments.where)),
        positive=arguments.positive,
        against=arguments.against,
        seed=arguments.seed,
        features_only=arguments.no_model,
    )
    result_id = running.run(study, THERMAL, request, show_progress())
    if arguments.save:
        running.save(study, THERMAL, result_id, arguments.save)
    opened = THERMAL.open(study, result_id)
    write_result(THERMAL, opened, arguments.out)

    result = opened.result
    model = result.model
    lines = [about.headline(result), about.asymmetry_words(result), about.whole_foot_table(result).to_text()]
    if isinstance(model, Unavailable):
        lines.append(model.reason)
    else:
        lines += [classified.summary(model)]
        lines.append(classified.scores_table(model.found).to_text())
    lines += [f"Left out: {one.entry.label}. {one.reason}" for one in result.left_out]
    lines += [f"Left out: recordings of another set ({other}); see --set." for other, _ in sets if other != result.set]
    lines.append(about.settings_words(result))
    return with_flow(Reply(_as_data(result), "\n".join(filter(None, lines))), study, opened.where, opened.flow)


def check(arguments: Namespace) -> None:
    check_saving(arguments, ("--no-model", "--positive", "--against"))
    if arguments.no_model:
        refuse_unused(arguments, ("--positive", "--against", "--seed"), "--no-model, which trains no classifier")


COMMANDS = [Command(THERMAL.name, THERMAL.purpose, add_arguments, run, check)]
