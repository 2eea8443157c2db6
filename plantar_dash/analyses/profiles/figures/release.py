"""Pressure release by group (the paper's Figure 7.6)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.profiles.method.release import Release
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.wording import p_value
from plantar_dash.present import theme


def release_bars(release: Release, episodes: Sequence[int | None], *, with_tests: bool) -> theme.Figure:
    """Means with 95 % intervals and a dot per person. Brackets carry the tests' p-values."""
    colours = theme.group_colours(release.groups, NO_GROUP)
    width = 0.72 / len(release.groups)
    place = {
        (group, episode): i + (g - (len(release.groups) - 1) / 2) * width
        for g, group in enumerate(release.groups)
        for i, episode in enumerate(episodes)
        if (group, episode) in release.estimates
    }
    data: list[dict[str, Any]] = []
    random = np.random.default_rng(0)
    for key, x in place.items():
        found = release.estimates[key]
        first = key == next(other for other in place if other[0] == key[0])
        reach = 100 * ((found.high or found.mean) - found.mean)
        dots = found.values[:: -(-len(found.values) // 150)]
        data += [
            {
                **{"type": "bar", "x": [x], "y": [100 * found.mean], "width": width * 0.9},
                **{"name": theme.text(key[0]), "legendgroup": theme.text(key[0]), "showlegend": first},
                "marker": {"color": colours[key[0]], "opacity": 0.8},
                "error_y": {"array": [reach], "color": "#000", "thickness": 1.6, "width": 6},
                "hovertemplate": f"Mean %{{y:.1f}}%, n = {len(found.values)}<extra></extra>",
            },
            {
                "x": theme.rounded(x + random.uniform(-0.3, 0.3, len(dots)) * width),
                **{"y": theme.rounded(100 * dots, 1), "mode": "markers", "hoverinfo": "skip", "showlegend": False},
                "marker": {"size": 4.5, "color": theme.PAPER, "line": {"color": theme.MUTED, "width": 1}},
                "legendgroup": theme.text(key[0]),
            },
        ]
    top = max(1.0, *(100 * max(e.values.max(), e.high or 0) for e in release.estimates.values()))
    shapes = []
    labels = []
    level = 0
    for test in release.differences if with_tests and len(release.groups) <= 2 else []:
        if test.first in place and test.second in place:
            level += test.first[0] == test.second[0]
            a = place[test.first]
            b = place[test.second]
            y = top * (1.07 + 0.12 * level)
            tick = 0.025 * top
            path = f"M{a},{y - tick}L{a},{y}L{b},{y}L{b},{y - tick}"
            shapes.append({"type": "path", "path": path, "line": {"color": theme.MUTED, "width": 1}})
            labels.append(theme.label(theme.text(p_value(test.p)), (a + b) / 2, y, yanchor="bottom"))
    names = ["All standing" if episode is None else f"Episode {episode}" for episode in episodes]
    return theme.figure(
        data,
        360,
        xaxis=theme.axis(tickvals=list(range(len(names))), ticktext=names, showgrid=False, showline=True),
        yaxis=theme.axis("Standing time with pressure released (%)", range=[0, top * 1.45]),
        shapes=shapes,
        annotations=labels,
        showlegend=True,
        barmode="overlay",
    )
