"""A profile's foot, drawn with what its feet were grouped by: a measured load, or else relative pressure."""

from collections.abc import Sequence
from dataclasses import dataclass

from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout
from plantar_dash.model.wording import in_sentence, listing
from plantar_dash.present import sketch, theme
from plantar_dash.present.drawn_regions import with_measured_regions
from plantar_dash.present.foot import foot_map, scaled_map


@dataclass(frozen=True)
class MapScale:
    """From 0 to `top`. Feet that stand beside each other share one."""

    title: str
    unit: str
    top: float

    @property
    def key(self) -> str:
        return f"Each number is a region's {in_sentence(self.title)} ({self.unit})."


def _drawn(result: Profiles, scale: MapScale | None) -> Layout:
    return with_measured_regions(result.layout, result.load_regions) if scale else result.layout


def _mean_loads(result: Profiles, cluster: Cluster) -> Floats:
    """At the regions that are drawn."""
    names = with_measured_regions(result.layout, result.load_regions).clinical_names
    drawn = [result.load_regions.index(name) for name in names]
    return result.points(cluster).mean(axis=0)[drawn]


def load_scale_of(results: Sequence[Profiles]) -> MapScale | None:
    """For analyses by one method. None where their feet are drawn in relative terms."""
    load = results[0].load
    if load is None or any(set(one.layout.clinical_names) - set(one.load_regions) for one in results):
        return None
    top = max((_mean_loads(one, cluster).max() for one in results for cluster in one.shown), default=0)
    return MapScale(load.title, load.unit, float(top)) if top > 0 else None


def profile_map(result: Profiles, cluster: Cluster, scale: MapScale | None, height: int) -> theme.Figure:
    if scale is None:
        return foot_map(result.layout, cluster.mean_rpp, height=height)
    return scaled_map(
        _drawn(result, scale), _mean_loads(result, cluster), "right", scale.top, scale.unit, height=height
    )


def profile_sketch(result: Profiles, cluster: Cluster, scale: MapScale | None) -> str:
    shares = _mean_loads(result, cluster) / scale.top if scale else cluster.mean_rpp
    return sketch.relative_foot(_drawn(result, scale), shares)


def map_words(result: Profiles, cluster: Cluster, scale: MapScale | None) -> str:
    """For those who cannot see the picture."""
    values = _mean_loads(result, cluster) if scale else 100 * cluster.mean_rpp
    unit = f" {scale.unit}" if scale else "%"
    return listing(
        f"{name} {value:.0f}{unit}" for name, value in zip(_drawn(result, scale).clinical_names, values, strict=True)
    )
