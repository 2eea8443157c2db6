"""What commands share: their reply, their progress, the files they read and the file they write."""

import glob
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from plantar_dash.contract import AnyAnalysis, Opened
from plantar_dash.model.criteria import Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.flow import Flow
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.exporting import people_of_analysis
from plantar_dash.pipeline.progress import Progress
from plantar_dash.present.flow import flow_table
from plantar_dash.study import audit
from plantar_dash.study.store import Study, private_file


@dataclass(frozen=True)
class Reply:
    data: dict[str, Any]
    text: str
    refused: bool = False

    def show(self, *, as_json: bool) -> None:
        if as_json:
            print(json.dumps(self.data, allow_nan=False))
        elif self.text:
            # A file's name must not be able to send the terminal a control sequence.
            text = self.text.replace("\N{NO-BREAK SPACE}", " ")
            print("".join(c if c.isprintable() or c == "\n" else "?" for c in text))


def show_progress() -> Progress:
    """A line on standard error, once a second at most."""
    shown_s = 0.0

    def show(share: float, message: str) -> None:
        nonlocal shown_s
        if time.monotonic() - shown_s >= 1:
            shown_s = time.monotonic()
            print(f"{share:4.0%} {message}", file=sys.stderr, flush=True)

    return show


def _expanded(path: Path) -> list[Path]:
    """Windows' shells pass a pattern such as *.csv on as it was typed."""
    if path.exists():
        return [path]
    pattern = str(path).replace("[", "[[]")  # There, only * and ? are wildcards.
    return sorted(map(Path, glob.glob(pattern))) or [path]  # noqa: PTH207


def files_in(paths: Sequence[Path]) -> list[tuple[str, Path]]:
    from plantar_dash.readers.batch import files_under

    if not (files := files_under(found for path in paths for found in _expanded(path))):
        raise Refused(f"There are no files in {listing(paths)}. Check the path.")
    return files


def write_private(path: Path, data: bytes) -> None:
    with private_file(path) as stream:
        stream.write(data)


def is_workbook(out: Path) -> bool:
    return out.suffix.casefold() == ".xlsx"


def write_result(analysis: AnyAnalysis, opened: Opened[Any, Any], out: Path | None) -> None:
    """For --out: a workbook if the name ends in .xlsx, or else a report."""
    if out is None:
        return
    result_id = opened.stored.id
    people = people_of_analysis(opened.study, result_id)
    write_private(out, analysis.export(opened, as_workbook=is_workbook(out)))
    audit.record(opened.study, "export", f"Wrote analysis {result_id} to a file", people)


def with_flow(reply: Reply, study: Study, where: Where, flow: Flow) -> Reply:
    """What a filter has left out is said with the result."""
    if not where:
        return reply
    table = flow_table(study, flow)
    return replace(reply, data=reply.data | {"flow": table.to_records()}, text=f"{reply.text}\n\n{table.to_text()}")
