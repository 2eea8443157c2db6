"""Which region each sensor of a recording lies in: by design or by a mask, and then as staff moved them."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.layouts import Layout, Matrix
from plantar_dash.model.recording import Marks, Side, Signal
from plantar_dash.model.regions import Sole, toes_to_heel
from plantar_dash.numerics import insoles
from plantar_dash.numerics.aligning import Target
from plantar_dash.numerics.footprints import footprint
from plantar_dash.numerics.masks import FootMask, fit_mask
from plantar_dash.numerics.shifts import UNMOVED, Cell, plain_shift

# A step that overlaps another by less than this share of that one's overlap with itself does not lie on it.
_LEAST_OVERLAP = 0.7
_LEAST_HEEL_MM = 50.0
_BEHIND_THE_HEEL_MM = 10.0  # An insole's rim bears nothing.
_LEAST_WHOLE_FOOT_MM = 200.0


@dataclass(frozen=True, eq=False)
class Masked:
    """A matrix's channels where they lie under a mask, with their peaks, and which of them the footprint has."""

    mask: FootMask
    upright_mm: Floats
    peaks: Floats
    inside: Mask


@dataclass(frozen=True, eq=False)
class Division:
    """`region_of` has each channel's place in `layout.sole_names`. Only a matrix is `masked`.

    The regions are `borrowed` if they come from another recording of the foot. `shift` has the rows and columns by
    which the foot has moved on its insole since then.
    """

    layout: Layout
    side: Side | None
    marks: Marks
    region_of: Ints
    masked: Masked | None
    borrowed: bool
    shift: Cell = UNMOVED

    def for_profiles(self) -> Layout:
        """The layout's own regions with this foot's sensors: the paper's eight, or a sparse device's.

        Their traces are means, so a matrix gives only the footprint, and an insole the sensors of its design.
        """
        if self.masked:
            counts = self.masked.inside.copy()
        else:
            counts = np.isin(np.arange(self.layout.channels), [i for one in self.layout.regions for i in one.sensors])
        counts[[channel for channel, _ in self.marks.assigned]] = True
        places = range(len(self.layout.regions))
        return self.layout.with_sensors(np.flatnonzero(counts & (self.region_of == place)) for place in places)

    def sole(self) -> Sole:
        names = self.layout.sole_names
        channels = {name: np.flatnonzero(self.region_of == place) for place, name in enumerate(names.values())}
        regions: dict[str, Ints] = {name: channels[name] for name in toes_to_heel(channels) if len(channels[name])}
        amputated = tuple(names[name] for name in self.marks.amputated if name in names)
        return replace(self._geometry(), regions=regions, amputated=amputated)

    def _geometry(self) -> Sole:
        if self.masked is None:
            return insoles.insole(self.layout, self.side)
        return Sole(
            regions={},
            centres_mm=self.masked.upright_mm,
            areas_cm2=np.full(self.layout.channels, self.layout.sensor_cm2),
            shapes_mm=None,
            covers_sole=True,
            is_to_scale=True,
            length_mm=self.masked.mask.length_mm,
            width_mm=self.masked.mask.width_mm,
        )


def _unloaded_heel(points_mm: Floats, inside: Mask) -> Mask:
    """The insole's sensors behind a footprint that lacks its heel, as on tiptoe or in a shoe that relieves the heel."""
    y_mm = points_mm[:, 1]
    rear_mm = y_mm[inside].min()
    lacks_heel = rear_mm - y_mm.min() > _LEAST_HEEL_MM and np.ptp(y_mm[inside]) < _LEAST_WHOLE_FOOT_MM
    return np.asarray(lacks_heel & (y_mm < rear_mm) & (y_mm >= y_mm.min() + _BEHIND_THE_HEEL_MM))


def _own_mask(signal: Signal, layout: Layout, matrix: Matrix, side: Side | None, marks: Marks) -> Masked:
    foot = footprint(signal, layout)
    side = side or footprint(signal, layout, marks.mask.turn_deg).side
    points_mm = matrix.points_mm()
    fitted = foot.inside | _unloaded_heel(points_mm, foot.inside) if layout.in_shoe else foot.inside
    mask = fit_mask(
        points_mm[fitted], foot.peak[fitted], foot.towards_toes, side, marks.mask, on_plate=not layout.in_shoe
    )
    return Masked(mask, mask.to_upright(points_mm), foot.peak, foot.inside)


def _laid_on(own: Masked, model: Masked) -> Masked:
    """A step on a plate under the mask of another step, unless it is too unlike that one to tell how."""
    model_step = (model.upright_mm[model.inside], model.peaks[model.inside])
    target = Target(*model_step)
    peaks = own.peaks[own.inside]
    upright_mm = target.motion_onto(own.upright_mm[own.inside], peaks)(own.upright_mm)
    if target.overlap(upright_mm[own.inside], peaks) < _LEAST_OVERLAP * target.overlap(*model_step):
        return own
    return replace(own, mask=model.mask, upright_mm=upright_mm)


def _cells(matrix: Matrix, shift: Cell = UNMOVED) -> list[Cell]:
    rows, columns = matrix.row_and_column()
    return list(zip((rows + shift[0]).tolist(), (columns + shift[1]).tolist(), strict=True))


def same_channels(source: Layout, layout: Layout, shift: Cell = UNMOVED) -> dict[int, int]:
    """For the channels of one insole's layout, those of another that lie under the same place of the foot.

    They are matched by where they lie, since a file may have only some. The foot has moved by `shift` from `source`.
    """
    sought = _cells(source.matrix, shift) if source.matrix else source.positions
    places = _cells(layout.matrix) if layout.matrix else layout.positions
    channel_at: dict[object, int] = {place: channel for channel, place in enumerate(places)}
    return {channel: channel_at[place] for channel, place in enumerate(sought) if place in channel_at}


def _moved_with_the_foot(own: Masked, matrix: Matrix, model: Masked, model_matrix: Matrix) -> tuple[Masked, Cell]:
    """An insole's recording under the mask of another, and how far the foot has moved since."""
    shift = plain_shift([*compress(_cells(model_matrix), model.inside)], [*compress(_cells(matrix), own.inside)])
    as_before_mm = matrix.points_mm() - matrix.place_mm(*np.array(shift))
    return replace(own, mask=model.mask, upright_mm=model.mask.to_upright(as_before_mm)), shift


def divide(signal: Signal, layout: Layout, side: Side | None, marks: Marks, like: Division | None = None) -> Division:
    """`like` is another recording of this foot on this device, whose regions this one takes."""
    masked = None
    borrowed = like is not None
    shift = UNMOVED
    if layout.matrix is None:
        region_of = insoles.designed_regions(layout)
    else:
        masked = _own_mask(signal, layout, layout.matrix, side, marks)
        if like and like.masked and like.layout.matrix and layout.in_shoe:
            masked, shift = _moved_with_the_foot(masked, layout.matrix, like.masked, like.layout.matrix)
        elif like and like.masked:
            masked = _laid_on(masked, like.masked)
            borrowed = masked.mask is like.masked.mask
        region_of = masked.mask.region_at(masked.upright_mm)
    if like and layout.in_shoe:
        same = same_channels(like.layout, layout, shift)
        moved = tuple((same[channel], place) for channel, place in like.marks.assigned if channel in same)
        marks = replace(marks, assigned=moved)
    for channel, place in marks.assigned:
        region_of[channel] = place
    return Division(layout, side, marks, region_of, masked, borrowed, shift)


def with_regions(signal: Signal, layout: Layout, side: Side | None, marks: Marks) -> Layout:
    """The layout with each region's sensors, from this recording alone."""
    if not layout.matrix and not marks.assigned:
        return layout
    return divide(signal, layout, side, marks).for_profiles()
