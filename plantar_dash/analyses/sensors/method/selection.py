"""Rebuilding all sensors from a few, and finding the few that do it best."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpstrf

from plantar_dash.analyses.sensors.method.moments import Moments
from plantar_dash.model.arrays import Floats

_NEGLIGIBLE = 1e-6  # Of a sensor's variance. Stored moments have seven digits.
_MOST_ROUNDS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A linear map is fitted on `first` and judged on `second`."""

    first: Moments
    second: Moments

    def _map(self, chosen: list[int]) -> Floats:
        correlation, spread = self.first.scaled(chosen)
        inverse = np.linalg.pinv(correlation, _NEGLIGIBLE, hermitian=True) / np.outer(spread, spread)
        return inverse @ self.first.scatter[chosen]

    def rebuilt(self, chosen: list[int], values: Floats) -> Floats:
        """All sensors, from the chosen ones among `values`."""
        return self.first.mean + (values - self.first.mean)[..., chosen] @ self._map(chosen)

    def r2(self, chosen: list[int]) -> float:
        """One minus the squared error of all sensors, over their variation about the second half's own means."""
        weights = self._map(chosen)
        scatter = self.second.scatter
        mean = self.second.mean
        explained = np.sum(weights * (2 * scatter[chosen] - scatter[np.ix_(chosen, chosen)] @ weights))
        bias = self.second.samples * np.sum((mean - self.rebuilt(chosen, mean)) ** 2)
        return min(1.0, float((explained - bias) / scatter.trace()))


class _Search:
    """Works on the Gram matrix, so a step costs the same however long the recordings are."""

    def __init__(self, scatter: Floats) -> None:
        self._gram = scatter / scatter.trace()
        self._squared = self._gram @ self._gram

    def _remaining(self, chosen: list[int]) -> tuple[Floats, Floats]:
        """Per sensor: its variance that `chosen` leave unexplained, and how much of the whole it would add."""
        gram = self._gram
        squared = self._squared
        block = np.ix_(chosen, chosen)
        # The slight ridge keeps duplicate sensors solvable.
        weights = np.linalg.inv(gram[block] + 1e-10 * np.diag(gram.diagonal()[chosen])) @ gram[chosen]
        left = gram.diagonal() - np.sum(gram[chosen] * weights, axis=0)
        reach = squared.diagonal() - np.sum(weights * (2 * squared[chosen] - squared[block] @ weights), axis=0)
        gain = np.divide(reach, left, out=np.zeros_like(left), where=left > _NEGLIGIBLE * gram.diagonal())
        gain[chosen] = -np.inf
        return left, gain

    def error(self, chosen: list[int]) -> float:
        return float(self._remaining(chosen)[0].sum())

    def grown(self, chosen: list[int]) -> list[int]:
        return [*chosen, int(self._remaining(chosen)[1].argmax())]

    def swapped(self, chosen: list[int]) -> list[int]:
        """Each sensor in turn is swapped for a better one, until there is none."""
        chosen = list(chosen)
        for _ in range(_MOST_ROUNDS):
            before = list(chosen)
            for place, sensor in enumerate(before):
                gain = self._remaining(chosen[:place] + chosen[place + 1 :])[1]
                if gain.max() > gain[sensor] + 1e-9:
                    chosen[place] = int(gain.argmax())
            if chosen == before:
                break
        return chosen


def pivoted_order(scatter: Floats) -> list[int]:
    """The order in which pivoted QR takes the centred sensors: pivoted Cholesky of their Gram matrix."""

    return (dpstrf(scatter)[1] - 1).tolist()


def best_sets(scatter: Floats, most: int) -> list[list[int]]:
    """A set of each size from 1: the better of the last set grown by one and pivoted QR's, each after swaps."""
    varying = np.flatnonzero(scatter.diagonal() > 0)
    scatter = scatter[np.ix_(varying, varying)]
    search = _Search(scatter)
    pivots = pivoted_order(scatter)
    sets = [list[int]()]
    for size in range(1, most + 1):
        grown = search.swapped(search.grown(sets[-1]))
        pivoted = search.swapped(pivots[:size])
        sets.append(min(grown, pivoted, key=search.error))
    return [sorted(varying[chosen].tolist()) for chosen in sets[1:]]
