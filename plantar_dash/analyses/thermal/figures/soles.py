"""Thermograms of both feet, and the map of their difference."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage.measure import approximate_polygon, find_contours

from plantar_dash.analyses.thermal.figures.sites import site_pixel
from plantar_dash.analyses.thermal.method import regions
from plantar_dash.analyses.thermal.method.asymmetry import Asymmetry
from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import Side
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.present import theme
from plantar_dash.present.sites import LARGE_PX, SMALL_PX, on_side, site_traces

_MOST_ROWS = 200
_GAP = 0.05
_LEAST_PX_FOR_LARGE_MARKS = 240
_LEAST_SPAN_C = 4
_DIFFERENCE_C = 4
_RING_CELLS = 7  # The radius, with room for a label.
_DIVERGING = [[0, "#2166ac"], [0.25, "#92c5de"], [0.5, "#f7f7f7"], [0.75, "#f4a582"], [1, "#b2182b"]]


def _place(image: Floats | Mask, left: float, row: float | Floats, column: float | Floats) -> dict[str, Any]:
    """Every foot is one unit long, with its toes at 0."""
    return {"x": theme.rounded(left + (column + 0.5) / len(image)), "y": theme.rounded((row + 0.5) / len(image))}


def _outline(mask: Mask, left: float, colour: str, width: float = 1) -> dict[str, Any]:
    smooth = gaussian_filter(np.pad(mask, 3).astype(float), 0.8)
    lines = [np.vstack([approximate_polygon(line, 0.2), [np.nan, np.nan]]) for line in find_contours(smooth, 0.5)]
    style = {"mode": "lines", "line": {"color": colour, "width": width}, "hoverinfo": "skip"}
    rows, columns = np.vstack([np.empty((0, 2)), *lines]).T - 3
    return _place(mask, left, rows, columns) | style


def _field(image: Floats, left: float, hover: str) -> dict[str, Any]:
    stride = math.ceil(len(image) / _MOST_ROWS)
    step = stride / len(image)
    return {
        "type": "heatmap",
        "z": theme.rounded(image[stride // 2 :: stride, stride // 2 :: stride], 1),
        "x0": left + step / 2,
        "dx": step,
        "y0": step / 2,
        "dy": step,
        "coloraxis": "coloraxis",
        "hoverongaps": False,
        "hovertemplate": f"{hover}<extra></extra>",
    }


def _site_marks(sites: Sequence[Site], on_foot: Mask, side: Side, left: float, height: int) -> list[dict[str, Any]]:
    """`side` is that whose shape `on_foot` has."""

    def point_of(site: Site) -> Floats:
        return np.array(list(_place(on_foot, left, *site_pixel(site, on_foot, side)).values()))

    return site_traces(sites, point_of, LARGE_PX if height >= _LEAST_PX_FOR_LARGE_MARKS else SMALL_PX)


def _tag(words: str, x: float, y: float, **options: Any) -> dict[str, Any]:
    return theme.label(words, x, y, bgcolor="rgba(255,255,255,0.88)", font={"size": 11, "color": theme.INK}, **options)


def _framed(
    data: list[dict[str, Any]], span: list[float], height: int, colours: dict[str, Any], **layout: Any
) -> theme.Figure:
    hidden = {"visible": False, "fixedrange": True}
    bar = {"title": {"text": "°C"}, "thickness": 12, "len": 0.85, "outlinewidth": 0, "xpad": 2}
    return theme.figure(
        data,
        height,
        xaxis=hidden | {"range": span},
        yaxis=hidden | {"range": [1.08, -0.02], "scaleanchor": "x"},
        coloraxis=colours | {"colorbar": bar},
        **layout,
    )


def thermograms(
    feet: Mapping[Side, ThermalFoot], height: int, *, angiosomes: bool = False, sites: Sequence[Site] = ()
) -> theme.Figure:
    """Cropped feet on one scale, as the camera sees them: the right foot on the left. With regions, or angiosomes."""
    all_c = np.concatenate([foot.temperature_c.ravel() for foot in feet.values()])
    low, high = np.nanquantile(all_c, [0.002, 0.998])
    spare = max(0, _LEAST_SPAN_C - (high - low)) / 2
    data = []
    labels = []
    shapes = []
    left = 0.0
    for side in sorted(feet, reverse=True):
        foot = regions.at_full_length(feet[side])
        image = foot.temperature_c
        width = image.shape[1] / len(image)
        data += [_outline(np.isfinite(image), left, theme.MUTED), _field(image, left, "%{z} °C")]
        labels.append(_tag(f"<b>{side.title()}</b>", left + width / 2, 1.045))
        if angiosomes:
            means_c = regions.angiosome_means_c(foot)
            masks = regions.supplied_angiosomes(foot) or regions.own_angiosomes(foot)
            for name in means_c:
                mask = masks[name]
                data.append(_outline(mask, left, theme.PAPER, 1.5))
                middle = _place(mask, left, *np.median(np.argwhere(mask), axis=0))
                labels.append(_tag(f"{name}<br>{means_c[name]:.1f}", **middle))
        data += _site_marks(on_side(sites, side), np.isfinite(image), side, left, height)
        left += width + _GAP
    if not angiosomes:
        dotted = {"type": "line", "x0": -0.2, "x1": left - _GAP, "line": {"color": theme.NEUTRAL, "width": 1}}
        shapes = [dotted | {"y0": y, "y1": y} for y in regions.LIMITS[1:-1]]
        middles = np.convolve(regions.LIMITS, [0.5, 0.5], "valid").tolist()
        names = zip(regions.REGIONS[1:], middles, strict=True)
        labels += [theme.label(name.title(), -0.02, y, xanchor="right") for name, y in names]
    colours = {"colorscale": theme.LOAD_SCALE, "reversescale": True}
    colours |= {"cmin": float(np.floor(low - spare)), "cmax": float(np.ceil(high + spare))}
    return _framed(data, [-0.02 if angiosomes else -0.27, left], height, colours, annotations=labels, shapes=shapes)


def difference_map(found: Asymmetry, height: int, sites: Sequence[Site] = ()) -> theme.Figure:
    """Sites over the limit are ringed, but for a ring that would mostly cover another. Both feet's `sites` show."""
    image = found.difference_c
    rings = []
    labels = []
    marked = list[tuple[int, int]]()
    for site in found.flagged:
        if all(np.hypot(site.row - row, site.column - column) > 1.5 * _RING_CELLS for row, column in marked):
            marked.append((site.row, site.column))
            x, y = _place(image, 0, site.row, site.column).values()
            radius = _RING_CELLS / len(image)
            box = {"x0": x - radius, "x1": x + radius, "y0": y - radius, "y1": y + radius}
            rings.append(box | {"type": "circle", "line": {"color": theme.INK, "width": 2}})
            labels.append(_tag(f"<b>{site.difference_c:+.1f}</b>", x, y))
    data = [_outline(found.outline, 0, theme.MUTED), _field(image, 0, "Left minus right: %{z} °C")]
    data += _site_marks(sites, found.outline, "left", 0, height)
    colours = {"colorscale": _DIVERGING, "cmin": -_DIFFERENCE_C, "cmax": _DIFFERENCE_C}
    return _framed(data, [-0.05, image.shape[1] / len(image) + 0.05], height, colours, annotations=labels, shapes=rings)
