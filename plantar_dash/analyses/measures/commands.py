"""The `measures` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from plantar_dash.analyses.measures import columns
from plantar_dash.analyses.measures.choosing import where_and_regions
from plantar_dash.analyses.measures.files import WRITERS
from plantar_dash.analyses.measures.table import MeasuresTable, measures_table
from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study, add_where
from plantar_dash.console.reply import Reply, show_progress, write_private
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.pipeline.opening import open_study
from plantar_dash.present.table import Cell, Table, left_out_data
from plantar_dash.study import audit

_PRINTED = {one.name for one in (*columns.OF_FOOT, columns.REGION, columns.STEPS, *columns.OF_REGION, columns.NOTE)}


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--per-step", action="store_true", help="a row for each step, not the means over steps")
    add_where(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the table as .csv, .xlsx or .parquet")


def check(arguments: Namespace) -> None:
    if arguments.out and arguments.out.suffix.casefold() not in WRITERS:
        raise Refused("--out must end in .csv, .xlsx or .parquet")


def _records(table: Table) -> list[dict[str, Cell]]:
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def _main_columns(rows: Table) -> Table:
    kept = [index for index, name in enumerate(rows.columns) if name in _PRINTED or name == "step"]
    cells = [[round(cell, 1) if isinstance(cell, float) else cell for cell in row] for row in rows.rows]
    return Table([rows.columns[i] for i in kept], [[row[i] for i in kept] for row in cells]).without_empty_columns()


def _words(table: MeasuresTable, out: Path | None) -> str:
    size = f"{count(len(table.rows.rows), 'row')} of {count(len(table.feet.rows), 'foot')}"
    size += f" of {count(len(table.people), 'person')}"
    if out:
        lines = [f"Wrote {size} to {out}."]
    else:
        lines = [_main_columns(table.rows).to_text(), f"{size}. --out and --json add intervals, timing and details."]
    feet = _records(table.feet)
    if any(foot["synthetic"] for foot in feet):
        lines.append("It has synthetic data.")
    if unsteady := sum(foot["mid_gait"] is False for foot in feet):
        lines.append(
            f"Without a mid-gait step, and measured on the contacts that there are: {count(unsteady, 'foot')}."
        )
    lines += [f"Left out: {one.entry.title}. {one.reason}" for one in table.left_out]
    return "\n".join(lines)


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    where, regions = where_and_regions(study, arguments.where)
    table = measures_table(study, per_step=arguments.per_step, where=where, regions=regions, progress=show_progress())
    if arguments.out:
        write_private(arguments.out, WRITERS[arguments.out.suffix.casefold()](table))
        audit.record(study, "export", "Wrote the table of measures to a file", table.people)
    if not arguments.json:
        return Reply({}, _words(table, arguments.out))
    data = {
        "rows": _records(table.rows),
        "feet": _records(table.feet),
        "dictionary": table.dictionary.to_records(),
        "left_out": left_out_data(table.left_out),
    }
    return Reply(data, "")


COMMANDS = [Command("measures", "list each foot's pressures, forces and timing", add_arguments, run, check)]
