"""Findings and settings in plain words, the same on a page and on the command line."""

import statistics

from plantar_dash.analyses.profiles.documents import tables
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.method.result import Cluster, Score
from plantar_dash.analyses.profiles.method.trust import Trust
from plantar_dash.model.participant import PATIENT
from plantar_dash.model.wording import count, group_words, listing, sentence_case
from plantar_dash.numerics.clustering.search import MIN_PROFILE_COVER, MIN_PROFILE_PEOPLE, SILHOUETTE_BANDS
from plantar_dash.numerics.clustering.stability import NULL_COHORTS
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection

DISTANCES = {
    "rpp": "Level per region (rpp)",
    "pairs": "How regions move together (pairs)",
    "centers": "Rounded level per region (centers)",
    "peaks": "Peak pressure in kPa (peaks)",
    "impulses": "Share of the impulse (impulses)",
}
ALGORITHMS = {
    "kmedoids": "k-medoids",
    "dbscan": "DBSCAN",
    "single": "Single linkage",
    "complete": "Complete linkage",
    "average": "Average linkage",
}
VERDICTS = {
    "reliable": "These profiles pass all three checks.",
    "tentative": "These profiles are more than chance, but not firm.",
    "no reliable profiles": "These groups should not be read as real profiles.",
}


def is_unreliable(result: Profiles) -> bool:
    return result.trust is not None and result.trust.verdict == "no reliable profiles"


def headline(result: Profiles) -> str:
    profiles = sum(cluster.is_profile for cluster in result.clusters)
    feet = count(len(result.feet), "synthetic foot" if result.set.synthetic else "foot")
    noun = "foot profile" if result.layout.quantity == "pressure" else "temperature profile"
    found = count(profiles, noun) if profiles else f"No {noun}"
    if is_unreliable(result):
        found = "No reliable profiles"
    elif result.trust:
        found = count(profiles, f"{result.trust.verdict} {noun}")
    return f"{found} in {feet} of {count(len(result.people), 'person')}"


def repeats_words(result: Profiles) -> str | None:
    """Why the headline can have more than two feet for each person."""
    labels = [foot.entry.label for foot in result.feet]
    sided = [(label.key, label.side) for label in labels if label.side]
    different = len(set(sided))
    if different == len(sided):
        return None
    rule = "A foot counts once for each session and footwear"
    if len(sided) < len(labels):  # One of unknown side could be either foot.
        return f"{rule}."
    return f"{rule}, so these are {count(different, 'different foot')}."


def _shortfall(result: Profiles) -> str:
    """Which of the two conditions for a run it misses."""
    if len(result.profiles) < 2:
        return f"it lacks two profiles of at least {MIN_PROFILE_PEOPLE} people each"
    held = len(result.feet) - len(result.unusual)
    return f"its profiles hold only {held} of the {len(result.feet)} feet, where {MIN_PROFILE_COVER:.0%} are needed"


def silhouette_band(result: Profiles) -> str | None:
    """None where the feet show no structure."""
    silhouette = result.chosen.silhouette or 0
    return next((name for least, name in SILHOUETTE_BANDS.items() if silhouette > least), None)


def structure(result: Profiles) -> str:
    """How distinct the profiles are, in one sentence."""
    if result.chosen.silhouette is None:
        return "All feet fell into one group, so this method finds no profiles."
    if not result.chosen.qualifies:
        return f"Do not rely on this grouping: {_shortfall(result)}."
    return {
        "strong": "Feet are much more like their own profile than any other.",
        "reasonable": "Most feet clearly belong to one profile.",
        "weak": "The profiles overlap, and may be artificial.",
        None: "These feet vary gradually and form no distinct groups.",
    }[silhouette_band(result)]


def is_patients_only(result: Profiles, cluster: Cluster) -> bool:
    """True only of a profile that can be read as one, in a mixed cohort, where every member's group is known."""
    groups = result.groups
    if groups.patients is None or len(groups.names) < 2:
        return False
    if not cluster.is_profile or is_unreliable(result):
        return False
    return all(person.group == groups.patients for person in tables.owners(result, cluster))


def patients_words(result: Profiles) -> str:
    return group_words(result.groups.patients or PATIENT)


def unusual_words(result: Profiles) -> str | None:
    if not result.unusual:
        return None
    verb = "belongs" if len(result.unusual) == 1 else "belong"
    return f"{count(len(result.unusual), 'unusual foot')} {verb} to no {result.noun}."


def patients_only(result: Profiles) -> str | None:
    found = [cluster for cluster in result.clusters if is_patients_only(result, cluster)]
    if not found:
        return None
    names = listing(f"{cluster.title} ({cluster.name[0].lower()}{cluster.name[1:]})" for cluster in found)
    verb = "was" if len(found) == 1 else "were"
    weight = "; its people are also the heaviest" if found == [heaviest(result)] else ""
    return f"{names} {verb} found only in {patients_words(result)}{weight}."


def heaviest(result: Profiles) -> Cluster | None:
    """The profile with the highest mean body weight, where at least two have one."""
    weights = {cluster: known for cluster in result.shown if (known := tables.weights_kg(result, cluster))}
    return max(weights, key=lambda cluster: statistics.fmean(weights[cluster])) if len(weights) > 1 else None


def trust_distance(result: Profiles) -> str:
    return result.request.method.distance if result.load else "rpp"


def _judged_by(result: Profiles) -> str:
    """A run has one silhouette, that of all its feet. A verdict that rests on another says so, without the figure."""
    differences = []
    if result.request.method.distance != trust_distance(result):
        differences.append("by rpp")
    if result.unusual:
        differences.append(f"without the {count(len(result.unusual), 'unusual foot')}")
    if differences:
        return f"Judged {', '.join(differences)}"
    return f"Silhouette {result.chosen.silhouette:.2f}"


def _better_with_more_clusters(result: Profiles) -> Score | None:
    """The best of the runs that were tried, if it has more clusters than the one that was asked for."""
    usable = [score for score in result.scores if score.qualifies]
    best = max(usable, key=lambda score: score.silhouette or 0, default=result.chosen)
    return best if best.clusters > result.chosen.clusters else None


def not_apart(result: Profiles, trust: Trust) -> str:
    """A clause that names the neighbours which are not apart, and the likely cause."""
    first, *others = (f"profiles {pair.first} and {pair.second}" for pair in trust.not_apart)
    clause = f"{first} are not apart"
    if others:
        clause += f", nor are {' or '.join(others)}"
    if better := _better_with_more_clusters(result):
        return f"{clause} ({better.clusters} clusters fit better, so a profile may mix several patterns)"
    return clause if others else f"{clause} and may be one pattern cut in two"


def verdict(result: Profiles) -> str:
    """The reason for the verdict or, before there is one, how distinct the profiles are. `evidence` has the figures."""
    trust = result.trust
    if trust is None or not trust.qualifies:
        return structure(result)
    if not trust.beats_chance:
        equals = f"{NULL_COHORTS - trust.nulls_beaten} of {NULL_COHORTS}"
        look = "The split looks clear, but it" if trust.is_separated else "The groups overlap, and the split"
        return f"{look} could be chance: {equals} simulated cohorts with no groups at all split as well or better."
    if trust.verdict == "reliable":
        return "The profiles are clearly apart, are more than chance, and come back in other draws of the people."
    doubts = []
    if not trust.is_separated:
        doubts.append("the profiles overlap")
    if trust.not_apart:
        doubts.append(not_apart(result, trust))
    if trust.unstable:
        lost = listing(f"profile {number}" for number in trust.unstable)
        doubts.append(f"another draw of the people often loses {lost}")
    return f"The grouping is more than chance, but {', and '.join(doubts)}."


def evidence(result: Profiles) -> str:
    """The figures behind the `verdict`, under the methods' names."""
    if result.chosen.silhouette is None:
        return "A single cluster has no silhouette."
    trust = result.trust
    if trust is None or not trust.qualifies:
        return f"Silhouette {result.chosen.silhouette:.2f}."
    figures = [_judged_by(result), f"better than {trust.nulls_beaten} of {NULL_COHORTS} null cohorts"]
    if trust.stability:
        figures.append(f"lowest bootstrap Jaccard {min(trust.stability.values()):.2f}")
    return f"{'; '.join(figures)}."


def verdict_with_evidence(result: Profiles) -> str:
    return f"{verdict(result)} {evidence(result)}"


def cohort_words(selection: Selection) -> str:
    who = listing(map(group_words, selection.groups)) if selection.groups else "everyone"
    if selection.balanced_seed is not None:
        who = f"a balanced sample of {who if selection.groups else 'the groups'}"
    return f"{who} within a filter" if selection.where else who


def preprocessing_words(settings: Preprocessing) -> str:
    preset = Preprocessing.of(settings.preset)
    changes = []
    if settings.fence_iqr != preset.fence_iqr:
        changes.append(f"fence {settings.fence_iqr:g} IQR")
    if settings.span != preset.span:
        changes.append(f"span {100 * settings.span:g}%")
    if settings.samples != preset.samples:
        changes.append(f"{settings.samples} samples")
    words = f"{settings.preset} preset"
    if changes:
        words += f" with {listing(changes)}"
    return words if settings.quantity == "pressure" else f"temperature · {words}"


def settings_words(request: ProfileRequest, *, method: bool = True) -> str:
    used = request.method
    parts = [cohort_words(request.selection), preprocessing_words(request.preprocessing)]
    if method:
        parameter = "minPts" if used.algorithm == "dbscan" else "k"
        parts.append(f"{used.distance} distance")
        parts.append(ALGORITHMS[used.algorithm])
        parts.append(f"{parameter} = {used.k}" if used.k else f"automatic {parameter}")
    parts.append(f"seed {used.seed}")
    return sentence_case(" · ".join(parts))
