"""Small pictures of feet as SVG, for lists in which a figure for each person would be too slow."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.present import foot, theme
from plantar_dash.present.pressure import PicturedFoot, side_by_side
from plantar_dash.present.pressure_scale import PressureScale, load_scale
from plantar_dash.present.sensor_traces import PlacedFoot

_LENGTH_MM = 260.0
_BETWEEN_FEET_MM = 125.0
_AROUND_MM = 4.0
_EDGE = 'stroke="#7d8d96" stroke-width="1.6"'


def _as_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _drawing(parts: Sequence[str], points_mm: Floats) -> str:
    """Turned over, since SVG counts downwards and the toes are up."""
    lower = points_mm.min(axis=0) - _AROUND_MM
    upper = points_mm.max(axis=0) + _AROUND_MM
    width, height = upper - lower
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="{lower[0]:.0f} {-upper[1]:.0f} {width:.0f} {height:.0f}"'
    svg = f'<svg {frame}><g transform="scale(1 -1)">{"".join(parts)}</g></svg>'
    return _as_address(svg.encode(), "image/svg+xml")


def _polygon(points_mm: Floats, style: str = "") -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in points_mm)
    return f'<polygon points="{points}" {style}/>'


def _field(x_mm: Floats, y_mm: Floats, values: Floats, scale: PressureScale, style: str = "") -> str:
    """It is clear where `values` are NaN."""
    shares = (np.nan_to_num(values) - scale.bottom) / (scale.top - scale.bottom)
    opacity = np.where(np.isnan(values), 0, 255)
    pixels = np.dstack([*theme.channels_at(shares, scale.stops), opacity]).round().astype(np.uint8)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG")
    place = f'x="{x_mm[0]:.1f}" y="{y_mm[0]:.1f}" width="{np.ptp(x_mm):.1f}" height="{np.ptp(y_mm):.1f}"'
    return f'<image {place} preserveAspectRatio="none" href="{_as_address(png.getvalue(), "image/png")}" {style}/>'


def _insole(
    points: Floats, values: Floats, side: Side | None, scale: PressureScale, length_mm: float, shift_mm: float = 0.0
) -> str:
    """A smooth field with the true sensors on top. `points` are in lengths of the foot."""
    is_known = ~np.isnan(values)
    smooth = foot.field_weights(points[is_known]) @ values[is_known]
    outline_mm = foot.outline(side) * length_mm
    clip = f"sole-{shift_mm:.0f}"
    parts = [
        f'<clipPath id="{clip}">{_polygon(outline_mm)}</clipPath>',
        _field(foot.GRID_X * length_mm, foot.GRID_Y * length_mm, smooth, scale, f'clip-path="url(#{clip})"'),
        _polygon(outline_mm, f'fill="none" {_EDGE}'),
        *(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.6" fill="#fff" {_EDGE}/>' for x, y in points[is_known] * length_mm),
    ]
    return f'<g transform="translate({shift_mm:.1f})">{"".join(parts)}</g>'


def _sensors(placed: PlacedFoot, scale: PressureScale) -> str:
    picture = placed.picture
    if picture.is_grid:
        return _field(placed.centres_mm[0, :, 0], placed.centres_mm[:, 0, 1], picture.values, scale)
    if shapes_mm := placed.shapes_mm:
        colours = scale.colours(picture.values)
        styles = [f'fill="{colour}" stroke="#7d8d96" stroke-width="0.4"' for colour in colours]
        return "".join(map(_polygon, shapes_mm, styles))
    points = (placed.centres_mm - np.array([placed.shift_mm, 0])) / picture.length_mm
    return _insole(points, picture.values, placed.side, scale, picture.length_mm, placed.shift_mm)


def measured_feet(feet: Sequence[PicturedFoot], scale: PressureScale) -> str:
    """Like each function here, it gives an image's address."""
    placed = side_by_side(feet)
    return _drawing([_sensors(one, scale) for one in placed], np.vstack([one.corners_mm for one in placed]))


def relative_foot(layout: Layout, shares: Floats) -> str:
    """A right foot in the colours of every foot map. `shares` are from 0 to 1."""
    drawn = _insole(foot.region_points(layout, "right"), shares, "right", load_scale("", 1), _LENGTH_MM)
    return _drawing([drawn], foot.outline("right") * _LENGTH_MM)


def plain_feet(marked: Side | None) -> str:
    """Two outlines that show no measurement. That of the `marked` side is bold."""
    outlines_mm = [
        foot.outline(side) * _LENGTH_MM + np.array([place * _BETWEEN_FEET_MM, 0]) for place, side in enumerate(SIDES)
    ]
    edges = [f'stroke="{theme.INK}" stroke-width="5"' if side == marked else _EDGE for side in SIDES]
    return _drawing(list(map(_polygon, outlines_mm, (f'fill="none" {edge}' for edge in edges))), np.vstack(outlines_mm))
