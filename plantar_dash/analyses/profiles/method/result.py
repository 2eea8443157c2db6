"""Feet and their clustering, put together as profiles."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from plantar_dash.analyses.profiles.method.features import FootFeatures, box
from plantar_dash.analyses.profiles.method.naming import peak_names, profile_names, share_names
from plantar_dash.analyses.profiles.method.settings import LOADS, Distance
from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Label
from plantar_dash.numerics.clustering.medoids import medoid, silhouettes
from plantar_dash.numerics.clustering.search import JudgedClustering
from plantar_dash.numerics.pictures import PeakPicture


@dataclass(frozen=True, eq=False)
class ClusteredFoot:
    """`cluster` counts from 1, and is None for DBSCAN's noise. `entry` is the foot's first trial."""

    entry: Entry
    cluster: int | None
    mean_rpp: Floats
    release_share: float | None
    silhouette: float | None
    further_trials: list[Entry] = field(default_factory=list)
    loads: Floats | None = None

    @property
    def point(self) -> Floats:
        """Its loads where those were clustered, and otherwise its mean RPP."""
        return self.mean_rpp if self.loads is None else self.loads

    @property
    def trials(self) -> list[Entry]:
        return [self.entry, *self.further_trials]

    @property
    def label(self) -> Label:
        """A foot of several trials is not called after one of them."""
        return replace(self.entry.label, trial="") if self.further_trials else self.entry.label


@dataclass(frozen=True, eq=False)
class Cluster:
    """`members` and `medoid` index the feet. Boxes are regions by the 5th, 25th, 50th, 75th and 95th percentile."""

    number: int
    name: str
    is_profile: bool
    members: list[int]
    people: int
    medoid: int
    cost: float
    mean_rpp: Floats
    medoid_box: Floats
    members_box: Floats

    @property
    def title(self) -> str:
        return f"Profile {self.number}" if self.is_profile else f"Cluster {self.number}"


@dataclass(frozen=True, eq=False)
class Curves:
    """A foot's RPP over time, regions by points."""

    time_s: Floats
    rpp: Floats


@dataclass(frozen=True, eq=False)
class MeanPicture:
    """The mean of a profile's pressure pictures, as a right foot. It rests on `feet` of the profile's feet."""

    picture: PeakPicture
    unit: str | None
    feet: int


@dataclass(frozen=True)
class Score:
    """A run without its labels."""

    k: int
    clusters: int
    noise: int
    silhouette: float | None
    qualifies: bool

    @staticmethod
    def of(run: JudgedClustering) -> "Score":
        return Score(run.k, run.clusters, run.noise, run.silhouette, run.qualifies)


def describe_feet(
    trials: Sequence[list[Entry]],
    features: Sequence[FootFeatures],
    distances: Floats,
    run: JudgedClustering,
    release_below: float,
) -> list[ClusteredFoot]:
    widths = [None] * len(trials) if run.silhouette is None else silhouettes(distances, np.array(run.labels)).tolist()
    return [
        ClusteredFoot(
            entry=own[0],
            cluster=label + 1 if label >= 0 else None,
            mean_rpp=foot.mean_rpp,
            release_share=foot.release_share(release_below),
            silhouette=width,
            further_trials=own[1:],
            loads=foot.loads,
        )
        for own, foot, label, width in zip(trials, features, run.labels, widths, strict=True)
    ]


def describe_clusters(
    features: Sequence[FootFeatures],
    people: Ints,
    distances: Floats,
    run: JudgedClustering,
    layout: Layout,
    distance: Distance = "rpp",
    load_regions: Sequence[str] = (),
) -> list[Cluster]:
    groups = [np.flatnonzero(np.array(run.labels) == label).tolist() for label in range(run.clusters)]
    patterns = [np.mean([features[i].mean_rpp for i in members], axis=0) for members in groups]
    points = np.array([foot.point for foot in features])

    def names_of(labels: list[int]) -> list[str]:
        means = [points[groups[label]].mean(axis=0) for label in labels]
        if distance not in LOADS:
            return profile_names(means, layout)
        if distance == "peaks":
            return peak_names(means, load_regions, with_level=set(labels) <= set(run.profiles))
        return share_names(means, points.mean(axis=0), load_regions)

    # Names need only tell apart what is shown: the profiles, or every cluster where there is none.
    shown = run.profiles or list(range(run.clusters))
    names = dict(zip(shown, names_of(shown), strict=True))
    clusters = []
    for label, (members, pattern) in enumerate(zip(groups, patterns, strict=True)):
        typical, cost = medoid(distances, np.array(members))
        clusters.append(
            Cluster(
                label + 1,
                names.get(label) or names_of([label])[0],
                label in run.profiles,
                members,
                len(set(people[members])),
                typical,
                cost,
                pattern,
                box([features[typical]]),
                box([features[i] for i in members]),
            )
        )
    return clusters


def time_curves(foot: FootFeatures) -> Curves:
    rpp = np.frombuffer(foot.curve, np.uint8).reshape(len(foot.mean_rpp), -1) / 255
    return Curves(np.linspace(*foot.curve_s, rpp.shape[1]).round(3), rpp.round(3))
