"""A companion analysis as a file: a report, or a workbook of all its tables."""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from plantar_dash.report import html
from plantar_dash.report.workbook import workbook

# Each is a kind of result, and a module here with `RESULT`, `document(result, options)` and `sheets(result, options)`.
COMPANIONS = ("sensors", "gait", "thermal", "warming", "sway")


def companion(kind: str) -> ModuleType:
    return import_module(f"{__package__}.{kind}")


def export(kind: str, result: Any, options: Mapping[str, str], *, as_workbook: bool) -> bytes:
    """`options` are the settings of the view, as they stand in a page's address."""
    if as_workbook:
        return workbook(companion(kind).sheets(result, options))
    return html.render(companion(kind).document(result, options)).encode()
