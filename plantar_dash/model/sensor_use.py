"""What the catalogue keeps of each sensor's load."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plantar_dash.model.arrays import Mask


def _as_bits(channels: Mask) -> str:
    return np.packbits(channels).tobytes().rstrip(b"\0").hex()


@lru_cache(maxsize=256)
def _channels_in(bits: str) -> frozenset[int]:
    packed = np.frombuffer(bytes.fromhex(bits), np.uint8)
    return frozenset(np.flatnonzero(np.unpackbits(packed)).tolist())


@dataclass(frozen=True)
class SensorUse:
    """An insole's channels that clearly bear load, and those that show none. A bit each keeps the catalogue small."""

    bearing_bits: str = ""
    silent_bits: str = ""

    @staticmethod
    def of(*, bearing: Mask, silent: Mask) -> "SensorUse":
        return SensorUse(_as_bits(bearing), _as_bits(silent))

    @property
    def bearing(self) -> frozenset[int]:
        return _channels_in(self.bearing_bits)

    @property
    def silent(self) -> frozenset[int]:
        return _channels_in(self.silent_bits)
