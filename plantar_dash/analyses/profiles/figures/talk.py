"""Pictures that a room takes in at a glance. None of them carries anything that leads to a person."""

import math
from collections.abc import Mapping

import numpy as np

from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.model.arrays import Floats
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.numerics.inference.results import OutcomeRatio
from plantar_dash.present import theme

_HEIGHT_PX = 300
_HIDDEN = {"visible": False, "fixedrange": True}
_DOTS = {"type": "scatter", "mode": "markers", "hoverinfo": "skip"}
_LEGEND = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yanchor": "top", "itemsizing": "constant"}
_CROWD_PX = 135
_LARGEST_DOT_PX = 34


def profile_label(cluster: Cluster) -> str:
    return f"{cluster.number} {cluster.name}"


def crowd(people_by_group: Mapping[str, int]) -> theme.Figure:
    """A dot for each person, group after group."""
    total = sum(people_by_group.values())
    rows = math.ceil(math.sqrt(total / 2))
    columns = math.ceil(total / rows)
    colours = theme.group_colours(list(people_by_group), NO_GROUP)
    has_groups = len(people_by_group) > 1
    traces = []
    first = 0
    for group, people in people_by_group.items():
        x, y = np.divmod(np.arange(first, first + people), rows)
        size_px = min(_LARGEST_DOT_PX, _CROWD_PX / rows)
        marker = {"size": size_px, "color": colours[group] if has_groups else theme.ACCENT}
        name = theme.text(f"{sentence_case(group)} ({people:,})")
        traces.append(_DOTS | {"name": name, "x": x.tolist(), "y": y.tolist(), "marker": marker})
        first += people
    x_axis = _HIDDEN | {"range": [-0.6, columns - 0.4]}
    y_axis = _HIDDEN | {"range": [rows - 0.4, -0.6], "scaleanchor": "x"}
    return theme.figure(traces, _HEIGHT_PX, xaxis=x_axis, yaxis=y_axis, showlegend=has_groups, legend=_LEGEND)


def outcome_bars(ratios: Mapping[Cluster, OutcomeRatio], outcome: str) -> theme.Figure:
    """The share of each profile's feet that have the outcome."""
    shares_pct = [100 * found.events_level / found.feet_level for found in ratios.values()]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [theme.text(profile_label(profile)) for profile in ratios],
        "x": theme.rounded(shares_pct, 1),
        "marker": {"color": [theme.profile_colour(profile.number) for profile in ratios]},
        "text": [f"{found.events_level} of {count(found.feet_level, 'foot')}" for found in ratios.values()],
        "textposition": "outside",
        "textfont": {"size": 14},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    ticks = list(range(0, 101, 20 if max(shares_pct) > 40 else 10))
    reach = [0, 1.25 * max(10, *shares_pct)]
    x_axis = theme.axis(f"{theme.text(outcome)} (% of feet)", range=reach, tickvals=ticks)
    y_axis = theme.axis(
        type="category", autorange="reversed", showgrid=False, tickfont={"size": 13}, ticklabelstandoff=6
    )
    return theme.figure([bars], _HEIGHT_PX, xaxis=x_axis, yaxis=y_axis, bargap=0.35)


def likeness_map(result: Profiles, places: Floats) -> theme.Figure:
    """A dot for each foot, in its profile's colour."""
    names: dict[int | None, str] = {cluster.number: cluster.title for cluster in result.shown}
    names[None] = "Unusual"
    numbers = result.shown_numbers
    traces = []
    for number, name in names.items():
        if own := [index for index, shown in enumerate(numbers) if shown == number]:
            x, y = theme.rounded(places[own].T, 4)
            marker = {"size": 9 if len(numbers) < 300 else 5, "color": theme.profile_colour(number), "opacity": 0.8}
            traces.append(_DOTS | {"name": name, "x": x, "y": y, "marker": marker})
    y_axis = _HIDDEN | {"scaleanchor": "x"}
    return theme.figure(traces, _HEIGHT_PX, xaxis=_HIDDEN, yaxis=y_axis, showlegend=True, legend=_LEGEND)
