"""The address decides the view. These are the ways in which a page or a callback changes it; see assets/address.js."""

import time
from collections.abc import Mapping, Sequence

from dash import dcc, set_props

# None takes a setting out of the address.
Value = str | int | float | None


def _change(**change: object) -> None:
    set_props("address-change", {"data": {**change, "at": time.time()}})


def navigate(path: str, **query: Value) -> None:
    """From a callback: go to another view. Back returns to this one."""
    _change(path=path, query=query, push=True)


def advance(**query: Value) -> None:
    """From a callback: change these settings and draw the view again. Back returns to how it was."""
    _change(query=query, push=True)


def redraw(
    query: Mapping[str, Value], *, settled: Sequence[str] = (), only_at: Mapping[str, Value] | None = None
) -> None:
    """From a callback. With `only_at`, nothing happens unless the address still has those settings."""
    _change(query=query, settled=settled, only_at=only_at or {})


def search(words_by_grid: Mapping[str, str | None]) -> None:
    """From a callback: draw the view again with its long tables searched. The words stay out of the address."""
    _change(query={}, searches=words_by_grid)


def show(path: str, **query: Value) -> None:
    """From a callback that has drawn the change itself: put these settings in the address, for a reload."""
    set_props("address-shown", {"data": {"path": path, "query": query}})


def pinned(path: str, **query: Value) -> dcc.Store:
    """In a page: what it turned out to show goes into the address, so that a reload shows the same."""
    return dcc.Store({"pinned": path}, data={"path": path, "query": query})
