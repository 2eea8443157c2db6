"""Findings and settings in plain words, the same on a page and on the command line."""

from plantar_dash.analysis.clustering.search import MIN_PROFILE_COVER, MIN_PROFILE_PEOPLE, SILHOUETTE_BANDS
from plantar_dash.analysis.profiles.result import Cluster
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.model.participant import PATIENT
from plantar_dash.model.wording import count, listing
from plantar_dash.workflows.cohort import Selection
from plantar_dash.workflows.profiles import ProfileRequest, Profiles

DISTANCES = {
    "rpp": "Load per region (rpp)",
    "pairs": "How regions move together (pairs)",
    "centers": "Load levels per region (centers)",
}
ALGORITHMS = {
    "kmedoids": "k-medoids",
    "dbscan": "DBSCAN",
    "single": "Single linkage",
    "complete": "Complete linkage",
    "average": "Average linkage",
}


def headline(result: Profiles) -> str:
    profiles = sum(cluster.is_profile for cluster in result.clusters)
    feet = count(len(result.feet), "synthetic foot" if result.set.synthetic else "foot")
    found = count(profiles, "foot profile") if profiles else "No foot profile"
    return f"{found} in {feet} of {count(len(result.people), 'person')}"


def structure(result: Profiles) -> str:
    """How strong the structure is, in one sentence."""
    silhouette = result.chosen.silhouette
    if silhouette is None:
        return "All feet fell into one cluster, so this method finds no structure."
    figure = f"(silhouette {silhouette:.2f})"
    if not result.chosen.qualifies:
        return (
            f"Do not rely on this grouping {figure}: it lacks two profiles of at least {MIN_PROFILE_PEOPLE} "
            f"people each that together hold {MIN_PROFILE_COVER:.0%} of the feet."
        )
    band = next((name for least, name in SILHOUETTE_BANDS.items() if silhouette > least), None)
    return {
        "strong": f"The structure is strong {figure}: feet are much closer to their own profile than to any other.",
        "reasonable": f"The structure is reasonable {figure}: most feet clearly belong to one profile.",
        "weak": f"The structure is weak {figure}: the profiles overlap and may be artificial.",
        None: f"The structure is very weak {figure}: these feet vary gradually and form no distinct groups.",
    }[band]


def is_patients_only(result: Profiles, cluster: Cluster) -> bool:
    """True only in a mixed cohort, and only where every member's group is known."""
    mixed = any(person.group not in (PATIENT, None) for person in result.people.values())
    return mixed and cluster.is_profile and {result.person(result.feet[i]).group for i in cluster.members} == {PATIENT}


def patients_only(result: Profiles) -> str | None:
    found = [f"{c.title} ({c.name.lower()})" for c in result.clusters if is_patients_only(result, c)]
    return f"{listing(found)} {'was' if len(found) == 1 else 'were'} found only in patients." if found else None


def cohort_words(selection: Selection) -> str:
    if selection.group:
        return f"group “{selection.group}”"
    return "everyone" if selection.balanced_seed is None else "a balanced sample"


def preprocessing_words(settings: Preprocessing) -> str:
    preset = Preprocessing.of(settings.preset)
    changes = {
        "fence_iqr": f"fence {settings.fence_iqr:g} IQR",
        "span": f"span {100 * settings.span:g}%",
        "samples": f"{settings.samples} samples",
        "release_below": f"release below {100 * settings.release_below:g}%",
    }
    changed = [words for name, words in changes.items() if getattr(settings, name) != getattr(preset, name)]
    return f"{settings.preset} preset" + (f" with {listing(changed)}" if changed else "")


def settings_words(request: ProfileRequest) -> str:
    method = request.method
    parameter = "minPts" if method.algorithm == "dbscan" else "k"
    parts = [
        cohort_words(request.selection),
        preprocessing_words(request.preprocessing),
        f"{method.distance} distance",
        ALGORITHMS[method.algorithm],
        f"{parameter} = {method.k}" if method.k else f"automatic {parameter}",
        f"seed {method.seed}",
    ]
    words = " · ".join(parts)
    return words[0].upper() + words[1:]
