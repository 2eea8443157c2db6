"""How each algorithm and each distance arrives at its answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.profiles.figures.profiles import relative_axis
from plantar_dash.analyses.profiles.figures.trust import foot_points, marked_feet, profile_members
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.distances import region_centres
from plantar_dash.analyses.profiles.method.features import pair_lines
from plantar_dash.analyses.profiles.method.settings import RegionalLoad
from plantar_dash.model.arrays import Floats, evenly
from plantar_dash.numerics.clustering.density import elbow
from plantar_dash.present import theme

_MOST_LEAVES = 240
_MOST_DRAWN = 120


def _distance_title(result: Profiles, what: str) -> str:
    return f"{what} ({result.request.method.distance} distance)"


def dendrogram(result: Profiles, tree: Floats) -> theme.Figure:
    """Branches below the cut take their profile's colour. In a large cohort the lowest merges are folded."""
    from scipy.cluster import hierarchy

    k = result.chosen.clusters
    feet = len(result.feet)
    colours = [theme.profile_colour(number) for number in result.shown_numbers]
    for merge, (left, *_) in enumerate(tree):
        colours.append(colours[int(left)] if merge < feet - k else theme.INK)
    drawn = hierarchy.dendrogram(tree, _MOST_LEAVES, "lastp", no_plot=True, link_color_func=colours.__getitem__)
    names = {colour: name for name, colour, _ in profile_members(result)}
    data = []
    for colour in [*names, theme.INK]:
        links = [i for i, own in enumerate(drawn["color_list"]) if own == colour]
        x, y = (theme.rounded([v for i in links for v in (*drawn[key][i], np.nan)], 4) for key in ("icoord", "dcoord"))
        style = {"mode": "lines", "line": {"color": colour, "width": 1.4}, "hoverinfo": "skip"}
        data.append({"x": x, "y": y, "name": theme.text(names.get(colour, "")), "showlegend": colour in names, **style})
    leaves = {5 + 10 * place: leaf for place, leaf in enumerate(drawn["leaves"]) if leaf < feet}
    look = {"color": [colours[leaf] for leaf in leaves.values()], "size": 6}
    data.append(
        foot_points(result, [*leaves.values()], [*leaves], [0] * len(leaves), "", **look) | {"showlegend": False}
    )
    cut = float(tree[feet - k - 1 : feet - k + 1, 2].mean())
    return theme.figure(
        data,
        380,
        xaxis=theme.axis("Feet", showticklabels=False, showgrid=False),
        yaxis=theme.axis(_distance_title(result, "Merged at")),
        shapes=[theme.rule(y=cut)],
        annotations=[theme.label(f"Cut into {k}", 1, cut, xref="paper", xanchor="right", yanchor="bottom")],
        showlegend=True,
    )


def distance_curve(result: Profiles, curve: Floats) -> theme.Figure:
    eps = elbow(curve)
    line = {"x0": 1, "y": theme.rounded(curve, 4), "mode": "lines", "line": {"color": theme.ACCENT, "width": 2.2}}
    return theme.figure(
        [line | {"hovertemplate": "%{y}<extra></extra>"}],
        340,
        xaxis=theme.axis("Feet, from the most crowded to the most isolated", showgrid=False, showline=True),
        yaxis=theme.axis(_distance_title(result, f"Radius that holds {result.chosen.k} feet"), rangemode="tozero"),
        shapes=[theme.rule(y=eps)],
        annotations=[theme.label(f"eps = {eps:.3g}", 0, eps, xref="paper", xanchor="left", yanchor="bottom")],
    )


def medoid_distances(result: Profiles, to_medoids: Floats) -> theme.Figure:
    own, other = np.sort(to_medoids, axis=1)[:, :2].T
    marked = marked_feet(result)
    data = []
    for name, colour, members in profile_members(result):
        feet = [foot for foot in members if foot in marked]
        data.append(foot_points(result, feet, own[feet], other[feet], name, color=colour))
    reach = float(own.max()) * 1.1
    return theme.figure(
        data,
        360,
        xaxis=theme.axis(_distance_title(result, f"To its own {result.noun}'s most typical foot")),
        yaxis=theme.axis(_distance_title(result, "To the next nearest"), rangemode="tozero"),
        shapes=[
            {
                "type": "line",
                "x0": 0,
                "y0": 0,
                "x1": reach,
                "y1": reach,
                "line": {"color": theme.MUTED, "width": 1, "dash": "dash"},
            }
        ],
        showlegend=True,
    )


def _regions_axis(regions: Sequence[str]) -> dict[str, Any]:
    names = [theme.text(name) for name in regions]
    return theme.axis(tickvals=list(range(len(names))), ticktext=names, showgrid=False, range=[-0.5, len(names) - 0.5])


def load_lines(result: Profiles, load: RegionalLoad | None = None, *, with_feet: bool = True) -> theme.Figure:
    """Each foot's `load`, or else its mean RPP, as a thin line, and each profile's as a thick one."""
    if load:
        regions = result.load_regions
        values = np.array([foot.loads for foot in result.feet])
        y_axis = theme.axis(f"{load.title} ({load.unit})", rangemode="tozero")
    else:
        regions = result.layout.clinical_names
        values = 100 * np.array([foot.mean_rpp for foot in result.feet])
        y_axis = relative_axis(result.layout.quantity)
    unit = f" {load.unit}" if load else "%"
    across = [*range(len(regions)), None]
    thin = []
    thick = []
    for name, colour, members in profile_members(result):
        feet = [members[i] for i in evenly(len(members), _MOST_DRAWN)]
        y = theme.rounded([v for i in feet for v in (*values[i], np.nan)], 1)
        style = {"mode": "lines", "hoverinfo": "skip", "showlegend": False, "opacity": 0.3}
        thin.append({"x": across * len(feet), "y": y, "line": {"color": colour, "width": 1}, **style})
        mean = theme.rounded(values[members].mean(axis=0), 1)
        thick.append(
            {
                "y": mean,
                "name": theme.text(name),
                "line": {"color": colour, "width": 3.2},
                "hovertemplate": f"%{{y}}{unit}<extra></extra>",
            }
        )
    lines = thin + thick[: len(result.shown)] if with_feet else thick[: len(result.profiles)]
    return theme.figure(lines, 380, xaxis=_regions_axis(regions), yaxis=y_axis, showlegend=True)


def centres(result: Profiles) -> theme.Figure:
    """Each region's loads, and the levels to which the `centers` distance snaps them."""
    loads = 100 * np.array([foot.mean_rpp for foot in result.feet])
    found = [100 * region_centres(values / 100) for values in loads.T]
    shown = loads[evenly(len(loads), 4 * _MOST_DRAWN)]
    across = np.arange(loads.shape[1]) + np.random.default_rng(0).uniform(-0.22, 0.22, shown.shape)
    level = np.column_stack(
        [np.abs(values[:, None] - own).argmin(axis=1) for values, own in zip(shown.T, found, strict=True)]
    )
    feet = {
        **{"name": "A foot; colours alternate between levels", "mode": "markers", "hoverinfo": "skip"},
        **{"x": theme.rounded(across.ravel(), 2), "y": theme.rounded(shown.ravel(), 1)},
        "marker": {"size": 5, "opacity": 0.65, "color": np.where(level.ravel() % 2, "#b07a00", theme.ACCENT).tolist()},
    }
    levels = {
        **{"name": "Centre", "mode": "markers", "hovertemplate": "Centre at %{y}%<extra></extra>"},
        **{"x": [r for r, own in enumerate(found) for _ in own], "y": theme.rounded(np.concatenate(found), 1)},
        "marker": {"symbol": "line-ew", "size": 46, "line": {"color": theme.INK, "width": 2.5}},
    }
    return theme.figure(
        [feet, levels],
        380,
        xaxis=_regions_axis(result.layout.clinical_names),
        yaxis=relative_axis(result.layout.quantity),
        showlegend=True,
    )


def regression_lines(feet: Sequence[tuple[str, Floats]], names: tuple[str, str], quantity: str) -> theme.Figure:
    """Each foot is a name and its RPP at two regions, two rows by samples (Figure 7.2)."""
    data = []
    for index, (name, rpp) in enumerate(feet):
        slope, correlation = (float(value[0]) for value in pair_lines(rpp))
        colour = theme.series_colour(index + 4)
        (x, y) = theme.rounded(100 * rpp[:, evenly(rpp.shape[1], 400)], 1)
        ends = np.array([rpp[0].min() - 0.08, rpp[0].max() + 0.08])
        fitted = rpp[1].mean() + slope * (ends - rpp[0].mean())
        degrees = np.degrees(np.arctan(slope))
        common = {"legendgroup": str(index), "hoverinfo": "skip"}
        data += [
            {
                "x": x,
                "y": y,
                "mode": "markers",
                "marker": {"color": colour, "size": 4, "opacity": 0.3},
                "showlegend": False,
                **common,
            },
            {
                **{"x": theme.rounded(100 * ends), "y": theme.rounded(100 * fitted), "mode": "lines", **common},
                "name": f"{theme.text(name)}<br>{degrees:.0f}°, slope {slope:.2f}, r = {correlation:.2f}",
                "line": {"color": colour, "width": 2.5},
            },
        ]
    x_axis, y_axis = (theme.axis(f"{theme.text(name)}, relative {quantity} (%)") for name in names)
    legend = {"x": 1.02, "y": 1, "tracegroupgap": 10}
    return theme.figure(data, 420, xaxis=x_axis, yaxis=y_axis | {"scaleanchor": "x"}, showlegend=True, legend=legend)
