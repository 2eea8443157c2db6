"""The minimum spanning tree on 1 - r, and the groups that remain when its long edges are cut."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.numerics.clustering.density import elbow

LEAST_SHARE = 0.001
_LARGE_SHARE = 0.01


def _rounded_up(weight: float) -> float:
    return float(np.ceil(1000 * weight) / 1000)


@dataclass(frozen=True)
class Group:
    """`share` is of the variance of all sensors."""

    sensors: list[int]
    representative: int
    share: float


@dataclass(frozen=True, eq=False)
class Tree:
    """Edges are shortest first. `centres` has the most central sensor of the group that each edge completes."""

    edges: list[tuple[int, int]]
    weights: Floats
    centres: list[int]
    shares: Floats

    def joined(self, threshold: float) -> int:
        """How many edges are not above the threshold."""
        return int(np.searchsorted(self.weights, threshold, side="right"))

    @property
    def knee(self) -> float:
        """The threshold, to three decimals, at which the number of groups lies furthest below its curve's chord."""
        return _rounded_up(elbow(self.weights))

    def _cuts(self) -> Iterator[Ints]:
        """Each sensor's representative: with no edge, and then after each."""
        owner = np.arange(len(self.shares))
        yield owner
        for (a, b), centre in zip(self.edges, self.centres, strict=True):
            owner = np.where((owner == owner[a]) | (owner == owner[b]), centre, owner)
            yield owner

    def groups(self, threshold: float) -> list[Group]:
        """Most variance first."""
        joined = self.joined(threshold)
        owner = next(cut for edges, cut in enumerate(self._cuts()) if edges == joined)
        shares = np.bincount(owner, self.shares)
        centres = sorted(np.unique(owner).tolist(), key=lambda centre: -shares[centre])
        return [
            Group(sensors=np.flatnonzero(owner == centre).tolist(), representative=centre, share=float(shares[centre]))
            for centre in centres
        ]

    def representative_sets(self, most: int) -> list[list[int]]:
        """For each size N, the representatives of the N largest groups at the highest cut that leaves N large ones.

        Where no cut does, it is the one that gives the Nth group most variance.
        """
        shares = np.array([np.bincount(owner, self.shares, len(owner)) for owner in self._cuts()])[::-1]
        ranked = np.argsort(-shares, axis=1, kind="stable")[:, :most]
        cuts = np.minimum(np.take_along_axis(shares, ranked, axis=1), _LARGE_SHARE).argmax(axis=0)
        return [sorted(ranked[cut, :size].tolist()) for size, cut in enumerate(cuts, 1)]

    def splitting(self, most_share: float) -> float:
        """The highest threshold, to three decimals, at which no group has more than this share of the variance."""
        largest_shares = (np.bincount(owner, self.shares).max() for owner in self._cuts())
        too_many_edges = next(edges for edges, share in enumerate(largest_shares) if share > most_share)
        joining_weight = self.weights[max(too_many_edges - 1, 0)]
        return max(0.0, round(_rounded_up(joining_weight) - 0.001, 3))


def passing(groups: list[Group], least_share: float) -> list[Group]:
    """The variance filter. The first group always stays, so that something is left to show."""
    return groups[:1] + [group for group in groups[1:] if group.share >= least_share]


def spanning_tree(correlation: Floats, variance: Floats, likeness: Floats) -> Tree:
    """A group's centre is the sensor with the highest summed `likeness` to the others."""

    # SciPy reads a weight of 0 as no edge. Adding 1 to every weight keeps r = 1 in, and changes no tree.
    ends = np.column_stack(minimum_spanning_tree(np.triu(2 - correlation, 1)).nonzero())
    weights = (1 - correlation[ends[:, 0], ends[:, 1]]).round(12)
    order = np.argsort(weights, kind="stable")
    edges = [(a, b) for a, b in ends[order].tolist()]
    owner = np.arange(len(variance))
    closeness = np.zeros(len(variance))
    centres = []
    for a, b in edges:
        one = np.flatnonzero(owner == owner[a])
        other = np.flatnonzero(owner == owner[b])
        between = likeness[np.ix_(one, other)]
        closeness[one] += between.sum(axis=1)
        closeness[other] += between.sum(axis=0)
        owner[other] = owner[a]
        both = np.concatenate([one, other])
        # Two sensors are equally central, so ties go to the stronger signal.
        ranking = np.lexsort((variance[both], closeness[both].round(9)))
        centres.append(int(both[ranking[-1]]))
    return Tree(edges, weights[order], centres, variance / variance.sum())
