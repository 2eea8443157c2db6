"""The evidence behind a verdict: the map of feet, each foot's silhouette, and the comparison with chance."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.profiles.finding import Profiles, Review
from plantar_dash.analyses.profiles.method.trust import Trust
from plantar_dash.model.arrays import evenly
from plantar_dash.present import theme

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "hexagram", "cross", "x", "star")
_MOST_CATEGORIES = 10
# A browser takes about a second for three thousand markers or bars.
_MOST_MARKERS = 1000
_MOST_BARS = 600
NOT_RECORDED = "not recorded"


def profile_members(result: Profiles) -> list[tuple[str, str, list[int]]]:
    """The name, colour and feet of each profile, then of the unusual feet."""
    groups = [(f"{c.number} {c.name}", theme.profile_colour(c.number), c.members) for c in result.shown]
    unusual = [i for i, number in enumerate(result.shown_numbers) if number is None]
    if unusual:
        groups.append(("Unusual feet", theme.NEUTRAL, unusual))
    return groups


def marked_feet(result: Profiles) -> set[int]:
    """Those that get a marker. Of very many it is an even sample, with the most typical and the unusual ones."""
    unusual = [foot for foot, number in enumerate(result.shown_numbers) if number is None]
    marked = {*evenly(len(result.feet), _MOST_MARKERS).tolist(), *(cluster.medoid for cluster in result.shown)}
    return marked | {unusual[place] for place in evenly(len(unusual), _MOST_MARKERS // 2)}


def sample_words(result: Profiles) -> str:
    """To follow a sentence about a figure of the `marked_feet`."""
    marked = len(marked_feet(result))
    return "" if marked == len(result.feet) else f" A sample of {marked:,} of the {len(result.feet):,} feet is drawn."


def foot_points(result: Profiles, feet: Sequence[int], x: Any, y: Any, name: str, **marker: Any) -> dict[str, Any]:
    """Feet as markers that say who they are, and carry the recording's id for a click."""
    return {
        "name": theme.text(name),
        "mode": "markers",
        "x": theme.rounded(x, 4),
        "y": theme.rounded(y, 4),
        "text": [theme.text(result.feet[i].entry.label) for i in feet],
        "customdata": [result.feet[i].entry.id for i in feet],
        "marker": {
            "size": 10 if len(result.feet) < 400 else 5,
            "opacity": 0.88,
            "line": {"color": theme.PAPER, "width": 0.8},
        }
        | marker,
        "hovertemplate": "%{text}<extra></extra>",
    }


def _by_value(values: Sequence[str | float | None]) -> list[tuple[str, str, list[int]]]:
    names = [NOT_RECORDED if value is None else value if isinstance(value, str) else f"{value:g}" for value in values]
    counts = Counter(names)
    common = sorted(sorted(counts, key=lambda name: (-counts[name], name))[:_MOST_CATEGORIES])
    colours = theme.group_colours([*common, "all others"], NOT_RECORDED)
    groups = {name: list[int]() for name in colours}
    for i, name in enumerate(names):
        groups[name if name in common else "all others"].append(i)
    return [(name, colours[name], feet) for name, feet in groups.items() if feet]


def feet_map(
    result: Profiles, review: Review, title: str = "", values: Sequence[str | float | None] | None = None
) -> theme.Figure:
    """Coloured by profile, or by one value per foot: numbers on a scale, and anything else by category."""
    marked = marked_feet(result)
    numbers = {i: value for i, value in enumerate(values or []) if isinstance(value, int | float) and i in marked}
    data = []
    (across, up) = review.map.T
    if values and len(set(numbers.values())) > 5:
        bar = {"title": {"text": theme.text(title), "side": "right"}, "thickness": 12, "outlinewidth": 0}
        scale = {"color": list(numbers.values()), "colorscale": "Viridis", "colorbar": bar}
        data.append(
            foot_points(result, list(numbers), across[list(numbers)], up[list(numbers)], title, **scale)
            | {"showlegend": False}
        )
        groups = [(NOT_RECORDED, theme.NEUTRAL, [i for i in range(len(values)) if i not in numbers])]
    else:
        groups = _by_value(values) if values else profile_members(result)
    for symbol, (name, colour, members) in enumerate(groups):
        feet = [foot for foot in members if foot in marked]
        style = {"color": colour, "symbol": _SYMBOLS[symbol % len(_SYMBOLS)]}
        data += [foot_points(result, feet, across[feet], up[feet], name, **style)] if feet else []
    x = theme.axis("Where feet differ most (no unit)")
    y = theme.axis("Where they differ next (no unit)", scaleanchor="x")
    return theme.figure(data, 440, xaxis=x, yaxis=y, showlegend=True)


def silhouette_per_foot(result: Profiles) -> theme.Figure:
    data = []
    start = 0
    for name, colour, members in profile_members(result):
        feet = sorted(members, key=lambda i: -(result.feet[i].silhouette or 0))
        feet = [feet[i] for i in evenly(len(feet), max(20, _MOST_BARS * len(feet) // len(result.feet)))]
        step = len(members) / len(feet)
        bars = foot_points(
            result, feet, start + step * np.arange(len(feet)), [result.feet[i].silhouette or 0 for i in feet], name
        )
        del bars["mode"]
        look = {"marker": {"color": colour}, "width": step * 0.9, "textposition": "none"}
        data.append(bars | look | {"type": "bar", "hovertemplate": "%{text}<br>Silhouette %{y:.2f}<extra></extra>"})
        start += len(members) + max(1, len(result.feet) // 50)
    lowest = min(0.0, *(foot.silhouette or 0 for foot in result.feet))
    return theme.figure(
        data,
        270,
        xaxis=theme.axis(f"Feet, the best fitting first in each {result.noun}", showticklabels=False, showgrid=False),
        yaxis=theme.axis("Silhouette (−1 to 1)", range=[lowest - 0.03, 1]),
        showlegend=True,
        barmode="overlay",
    )


def against_chance(trust: Trust) -> theme.Figure:
    counts, edges = np.histogram(trust.null_silhouettes, np.linspace(0, 1, 81))
    bars = {"type": "bar", "x": theme.rounded(edges[:-1] + edges[1] / 2, 4), "y": counts.tolist(), "hoverinfo": "skip"}
    found = trust.silhouette or 0
    top = {"yref": "paper", "yanchor": "bottom"}
    chance = float(np.median(trust.null_silhouettes))
    sides = ("left", "right") if found >= chance else ("right", "left")
    return theme.figure(
        [bars | {"marker": {"color": theme.NEUTRAL}}],
        270,
        xaxis=theme.axis("Mean silhouette (−1 to 1)", range=[min(0, found - 0.05), 1], showgrid=False, showline=True),
        yaxis=theme.axis("Cohorts"),
        shapes=[theme.rule(x=found) | {"line": {"color": theme.ACCENT, "width": 3}}],
        annotations=[
            theme.label("<b>This study</b>", found, 1, font={"color": theme.ACCENT}, xanchor=sides[0], **top),
            theme.label("Chance", chance, 1, xanchor=sides[1], **top),
        ],
        margin={"l": 8, "r": 8, "t": 24, "b": 8},
        bargap=0.08,
    )
