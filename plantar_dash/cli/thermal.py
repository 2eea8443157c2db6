"""The `thermal` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from plantar_dash.cli.options import SEED, add_out, add_saving, add_study
from plantar_dash.cli.reply import Reply, files_in, show_progress, write_stored
from plantar_dash.model.errors import Refused
from plantar_dash.study import references
from plantar_dash.study.store import Study
from plantar_dash.workflows.opening import open_study

PURPOSE = "measure and classify the study's thermograms, or score new ones with a saved model"


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--no-model", action="store_true", help="features alone: no classifier, no left against right")
    parser.add_argument("--positive", metavar="GROUP", help="the group to recognise (default: the patients of two)")
    parser.add_argument("--against", metavar="GROUP", help="the group to tell it from (default: all others)")
    parser.add_argument("--set", metavar="WORDS", help="real or synthetic (default: the most)")
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")
    add_saving(parser, "score the thermograms in PATH")
    add_out(parser)


def _score(study: Study, name: str, paths: list[Path]) -> Reply:
    from plantar_dash.model.recording import file_name
    from plantar_dash.report.table import Cell, Table
    from plantar_dash.report.thermal_classification import FOR_RESEARCH
    from plantar_dash.workflows import thermal
    from plantar_dash.workflows.references import saved_as

    result = thermal.load_thermal(study, saved_as(study, name, thermal.KIND).id)
    sessions, refused = thermal.feet_in_files(study, files_in(paths), result, show_progress())
    if not sessions:
        raise Refused(" ".join(["No thermogram could be scored.", *(f"{path}: {why}" for path, why in refused[:3])]))
    rows: list[list[Cell]] = []
    for feet in sessions:
        label, model = feet[0].entry.label, thermal.model_for(feet[0].entry, result)
        resemblance = round(model.found.resemblance([foot.features for foot in feet]), 3)
        rows.append([label.participant, label.session, len(feet), model.positive, resemblance])
    table = Table(["Participant", "Session", "Feet", "Group", "Resemblance"], rows)
    data = {
        "scores": table.to_records(),
        "refused": [{"file": file_name(path), "path": path, "reason": why} for path, why in refused],
    }
    lines = [table.to_text(), FOR_RESEARCH, *(f"{path}: refused. {why}" for path, why in refused)]
    return Reply(data, "\n".join(lines), refused=bool(refused))


def run(arguments: Namespace) -> Reply:
    from plantar_dash.report import thermal as about
    from plantar_dash.report import thermal_classification as classified
    from plantar_dash.report.table import left_out_data
    from plantar_dash.workflows import thermal
    from plantar_dash.workflows.cohort import Selection, set_described_by

    study = open_study(arguments.study)
    if arguments.model:
        return _score(study, arguments.model, arguments.paths)
    sets = thermal.thermogram_sets(study)
    selection = Selection(set_described_by(study, arguments.set, sets) if arguments.set and sets else None)
    request = thermal.ThermalRequest(
        selection, arguments.positive, arguments.against, arguments.seed, arguments.no_model
    )
    result = thermal.load_thermal(study, result_id := thermal.analyse_thermograms(study, request, show_progress()))
    model, lines = result.model, [about.headline(result), about.asymmetry_words(result)]
    data: dict[str, Any] = {
        **{"feet": about.feet_as_data(result.feet), "model": None, "no_model_reason": None, "set": str(result.set)},
        **{"asymmetry": about.pairs_as_data(result), "left_out": left_out_data(result.left_out)},
    }
    lines.append(about.whole_foot_table(result).to_text())
    if isinstance(model, str):
        if arguments.save:
            raise Refused(f"There is no model to save. {model}")
        data["no_model_reason"] = model
        lines.append(model)
    else:
        if arguments.save:
            references.save(study, result_id, arguments.save)
        data["model"] = classified.model_as_data(model)
        lines += [classified.headline(model), classified.age_words(model.found)]
        lines.append(classified.scores_table(model.found).to_text())
    write_stored(study, result_id, thermal.KIND, result, arguments.out)
    lines += [
        *(f"Left out: {one.entry.label}. {one.reason}" for one in result.left_out),
        *(f"Left out: recordings of another set ({other}); see --set." for other, _ in sets if other != result.set),
        about.settings_words(result),
    ]
    return Reply(data, "\n".join(filter(None, lines)))
