"""Synthetic soles: where and when a healthy or a deformed foot presses, barefoot and in shoes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import WIDTH

_GRAVITY = 9.81
_PAD_STANCE = 0.2  # The share of the stance in which a pad's load falls to a third of its most.


@dataclass(frozen=True)
class Pad:
    """A place that bears load, and when in the stance it bears most.

    `across` runs from the medial edge (0) to the lateral (1), and `along` from heel to toe; `width` and `length` are
    radii in those units. Soft tissue presses evenly up to its edge, and a bone in a peak.
    """

    across: float
    along: float
    width: float
    length: float
    kpa: float
    when: float
    is_bone: bool = False


_PADS = {
    "heel": Pad(0.56, 0.135, 0.290, 0.125, 140, 0.17),
    "calcaneus": Pad(0.56, 0.110, 0.180, 0.066, 105, 0.15, is_bone=True),
    "lateral band": Pad(0.76, 0.400, 0.170, 0.225, 62, 0.42),
    "arch": Pad(0.43, 0.420, 0.230, 0.180, 0, 0.44),
    "collapsed midfoot": Pad(0.60, 0.420, 0.150, 0.058, 0, 0.48, is_bone=True),
    "medial ball": Pad(0.29, 0.700, 0.265, 0.100, 100, 0.73),
    "lateral ball": Pad(0.70, 0.645, 0.250, 0.105, 85, 0.66),
    "MTH1": Pad(0.17, 0.705, 0.115, 0.045, 100, 0.76, is_bone=True),
    "MTH2": Pad(0.385, 0.730, 0.090, 0.042, 140, 0.77, is_bone=True),
    "MTH3": Pad(0.55, 0.710, 0.090, 0.042, 115, 0.75, is_bone=True),
    "MTH4": Pad(0.71, 0.675, 0.085, 0.040, 90, 0.70, is_bone=True),
    "MTH5": Pad(0.86, 0.630, 0.080, 0.040, 75, 0.64, is_bone=True),
    "hallux": Pad(0.18, 0.905, 0.130, 0.070, 110, 0.85),
    "hallux tip": Pad(0.18, 0.915, 0.085, 0.038, 110, 0.87, is_bone=True),
    "toe 2": Pad(0.44, 0.930, 0.066, 0.034, 110, 0.86),
    "toe 3": Pad(0.60, 0.900, 0.062, 0.032, 95, 0.85),
    "toe 4": Pad(0.745, 0.860, 0.058, 0.030, 80, 0.83),
    "toe 5": Pad(0.875, 0.805, 0.052, 0.028, 60, 0.80),
}
_LESSER_TOES = ("toe 2", "toe 3", "toe 4", "toe 5")
_CLAWED = {"hallux": 45, "hallux tip": 30, **dict.fromkeys(_LESSER_TOES, 0)}

# The pads that differ from a healthy foot's, in kPa. The whole sole is scaled to the body's weight afterwards.
CONDITIONS: Mapping[str, Mapping[str, float]] = {
    "healthy": {},
    "prominent MTH1": {"MTH1": 680, "MTH2": 150, "MTH3": 110, "hallux tip": 110},
    "prominent MTH2 and MTH3": {"MTH1": 80, "MTH2": 640, "MTH3": 520, "hallux": 80, "hallux tip": 70},
    "Charcot midfoot": {"arch": 85, "collapsed midfoot": 520, "lateral band": 80, "calcaneus": 50, "MTH2": 110},
    "cavus": {"lateral band": 0, "calcaneus": 230, "MTH1": 330, "MTH5": 420, "MTH2": 120, "MTH3": 100},
    "clawed toes": {**_CLAWED, "MTH1": 230, "MTH2": 480, "MTH3": 420, "MTH4": 200},
}


@dataclass(frozen=True)
class Footwear:
    """Cushioning spreads each pad's force, by a share of the foot's length. A support takes load under the arch.

    An insole's sensors miss what the shoe's sides and the lightly pressed places carry, and see the `sensed_share`.
    A cut-out or a pad changes single places' load, by their `load_factors`.
    """

    spread: float
    arch_kpa: float
    sensed_share: float
    load_factors: Mapping[str, float] = field(default_factory=dict)


BAREFOOT = Footwear(spread=0.0, arch_kpa=0, sensed_share=1.0)
OWN_SHOES = Footwear(spread=0.030, arch_kpa=14, sensed_share=0.55)
CUSTOM_INSOLES = Footwear(spread=0.068, arch_kpa=75, sensed_share=0.53)


def _cushioned(pad: Pad, footwear: Footwear) -> Pad:
    width = float(np.hypot(pad.width, footwear.spread / WIDTH))
    length = float(np.hypot(pad.length, footwear.spread))
    return replace(pad, width=width, length=length, kpa=pad.kpa * pad.width * pad.length / (width * length))


def _share_of_weight(stance: Floats) -> Floats:
    """The two humps of a step's force."""
    humps = 1.12 * np.sin(np.pi * stance) + 0.33 * np.sin(3 * np.pi * stance)
    return np.where((stance > 0) & (stance < 1), humps, 0)


@dataclass(frozen=True, eq=False)
class SyntheticSole:
    """One foot, with the weight that it carries."""

    pads: Mapping[str, Pad]
    length_mm: float
    weight_kg: float

    def wearing(self, footwear: Footwear) -> "SyntheticSole":
        arch = self.pads["arch"]
        supported = {**self.pads, "arch": replace(arch, kpa=arch.kpa + footwear.arch_kpa)}
        for name, factor in footwear.load_factors.items():
            supported[name] = replace(supported[name], kpa=supported[name].kpa * factor)
        pads = {name: _cushioned(pad, footwear) for name, pad in supported.items()}
        return SyntheticSole(pads, self.length_mm, self.weight_kg * footwear.sensed_share)

    def pressure_kpa(self, random: np.random.Generator, places: Floats, stance: Floats) -> Floats:
        """One step: shares of the stance by sensors at (across, along)."""
        pads = list(self.pads.values())
        centres = np.array([(pad.across, pad.along) for pad in pads])
        centres += random.normal(0, [0.012, 0.003])
        radii = np.array([(pad.width, pad.length) for pad in pads])
        is_bone = np.array([pad.is_bone for pad in pads])
        squared = (((places[:, None] - centres) / radii) ** 2).sum(axis=2)
        where = np.exp(-np.where(is_bone, squared, squared**2))

        moments = random.normal([pad.when for pad in pads], 0.012)
        peaks_kpa = np.array([pad.kpa for pad in pads]) * random.normal(1, 0.07, len(pads))
        when_kpa = np.exp(-(((stance.clip(0, 1)[:, None] - moments) / _PAD_STANCE) ** 2)) * peaks_kpa

        # The integrals of the two shapes over the plane.
        areas_mm2 = np.where(is_bone, np.pi, np.pi**1.5 / 2) * radii.prod(axis=1) * WIDTH * self.length_mm**2
        force_n = when_kpa @ areas_mm2 / 1000
        wanted_n = _GRAVITY * self.weight_kg * _share_of_weight(stance)
        pressure = (when_kpa * (wanted_n / force_n)[:, None]) @ where.T
        return pressure * random.normal(1, 0.025, pressure.shape)


def sole_with(
    random: np.random.Generator, condition: str, length_mm: float, weight_kg: float, flat_landing: float
) -> SyntheticSole:
    """In a `flat_landing`, the forefoot comes down that share of the stance sooner."""
    pads = {}
    for name, pad in _PADS.items():
        kpa = CONDITIONS[condition].get(name, pad.kpa) * random.normal(1, 0.08)
        is_early = name.endswith("ball") or name in ("lateral band", "arch")
        pads[name] = replace(pad, kpa=kpa, when=pad.when - flat_landing if is_early else pad.when)
    return SyntheticSole(pads, length_mm, weight_kg)
