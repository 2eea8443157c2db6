"""What is said of an analysis in a report. It names nobody, and describes no fewer than five."""

from collections import Counter

from plantar_dash.analyses.profiles.documents import sentences, tables
from plantar_dash.analyses.profiles.figures import maps
from plantar_dash.analyses.profiles.figures.profiles import region_boxes, silhouette_by_k
from plantar_dash.analyses.profiles.figures.working import load_lines
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.wording import count, group_words, region_key
from plantar_dash.numerics.clustering.medoids import default_starts
from plantar_dash.numerics.clustering.stability import NULL_COHORTS, RESAMPLES
from plantar_dash.present import theme
from plantar_dash.present.composition import groups_by_profile
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.present.methods import analysed_sentence

_DISTANCE_WORDS = {
    "rpp": "the Euclidean distance between their mean relative values per region",
    "pairs": "the angles between their regression lines for all pairs of regions, weighted by correlation",
    "centers": "the weighted differences between the centres of their levels per region",
    "peaks": "the Euclidean distance between their regional peak pressures in kPa",
    "impulses": "the Euclidean distance between their regions' shares of the force-time integral",
}


def _preprocessing(result: Profiles) -> str:
    if result.load:
        return f"{result.load.title} was measured in {len(result.load_regions)} regions and averaged over steps."
    settings = result.request.preprocessing
    walking = result.set.activity == "walking"
    walking = walking and settings.quantity == "pressure"
    published = settings.preset == "published"
    steps = []
    if settings.fence_iqr and walking and not published:
        steps.append("Isolated single-sample spikes were replaced.")
    elif settings.fence_iqr:
        scope = "over all sensors and samples" if published else "per sensor within each episode"
        steps.append(
            f"Values outside a Tukey fence of {settings.fence_iqr:g} IQR, set {scope}, "
            "were replaced by the sensor's median."
        )
    if settings.span and (published or not walking):
        scope = "over the whole recording" if published else "within each episode"
        steps.append(
            f"Traces were smoothed by LOWESS with a window of {100 * settings.span:g}% of the recording, {scope}."
        )
    used = "all samples" if settings.samples == "all" else "foot contacts" if walking else "standing episodes"
    steps = steps or ["Values were neither cleaned nor smoothed."]
    return " ".join(
        [
            *steps,
            f"Readings were scaled to relative plantar {settings.quantity} between each foot's minimum and maximum, "
            f"and {used} were analysed.",
        ]
    )


def methods_sentences(result: Profiles) -> list[str]:
    method = result.request.method
    tried = [score.k for score in result.scores]
    parameter = "minPts" if method.algorithm == "dbscan" else "k"
    algorithm = {
        "kmedoids": f"k-medoids (the lowest cost of PAM and {default_starts(len(result.feet))} starts of FasterPAM)",
        "dbscan": "DBSCAN, with eps at the elbow of the neighbour distances",
    }.get(method.algorithm, f"agglomerative clustering with {method.algorithm} linkage")
    choice = (
        "was set beforehand"
        if method.k
        else f"was chosen among {min(tried)} to {max(tried)} by mean silhouette, preferring runs in which "
        "two or more clusters of at least five people held 80% of the feet"
    )
    trust = (
        f" Stability was the mean Jaccard overlap in {RESAMPLES} bootstrap resamples of people, "
        f"and the silhouette was compared with those of {NULL_COHORTS} null cohorts."
        if result.trust and result.trust.stability
        else ""
    )
    if result.trust and result.trust.neighbours:
        trust += " Each profile was also required to be apart from its nearest neighbour, judged on those two alone."
    recordings = sum(len(foot.trials) for foot in result.feet)
    pooling = ""
    if recordings > len(result.feet):
        feet = count(len(result.feet), "foot")
        pooling = f"The trials of a foot in one session and footwear were pooled, giving {feet}. "
    return [
        analysed_sentence(f"{count(recordings, 'recording')} of single feet", len(result.people), result.set),
        f"{pooling}{_preprocessing(result)}",
        f"Feet were compared by {_DISTANCE_WORDS[method.distance]} and clustered by {algorithm}; "
        f"{parameter} = {result.chosen.k} {choice}.{trust}",
    ]


def cohort_section(result: Profiles) -> Section:
    people = list(result.people.values())
    feet = Counter(result.person(foot).group or NO_GROUP for foot in result.feet)
    groups = {name: [p for p in people if (p.group or NO_GROUP) == name] for name in tables.groups_of(result)}
    facts = [
        Fact(f"{len(own):,}", "with no group" if name == NO_GROUP else group_words(name))
        for name, own in list(groups.items())[:4]
    ]
    rows: list[list[tables.Cell]] = [[name, feet[name], *tables.description(own)] for name, own in groups.items()]
    lead = f"{count(len(result.feet), 'foot')} of {count(len(people), 'person')}: {result.set}."
    table = tables.Table(["Group", "Feet", "People", "Sex", *tables.MEASURES], rows)
    notes = [WITHHELD] if any("–" in row for row in rows) else []
    return Section("The cohort", [lead], facts, table=table, notes=notes)


def method_section(result: Profiles) -> Section:
    method = result.request.method
    first = Fact(
        "1. Scale", f"Each foot's {result.layout.quantity}s, from its own lowest (0%) to its own highest (100%)"
    )
    if result.load:
        first = Fact("1. Measure", f"{result.load.title} in each region ({result.load.unit}), averaged over steps")
    steps = [
        first,
        Fact("2. Compare", sentences.DISTANCES[method.distance]),
        Fact("3. Group", f"{sentences.ALGORITHMS[method.algorithm]}, into {count(result.chosen.clusters, 'cluster')}"),
    ]
    x_title = "minPts" if method.algorithm == "dbscan" else "Number of clusters (k)"
    curve = silhouette_by_k([("", theme.ACCENT, result.scores, result.chosen)], x_title)
    return Section(
        f"How the {result.noun}s were found", [sentences.verdict_with_evidence(result)], steps, [[Picture(curve)]]
    )


def _about(result: Profiles, cluster: Cluster) -> str:
    return f"{count(len(cluster.members), 'foot')} of {count(cluster.people, 'person')}"


def overview_section(result: Profiles, height: int = 340, per_row: int = 5) -> Section:
    scale = maps.load_scale_of([result])
    feet = [
        Picture(
            maps.profile_map(result, c, scale, height),
            f"{c.number} {c.name}",
            _about(result, c),
            theme.profile_colour(c.number),
        )
        for c in result.shown
        if c.people >= LEAST_PEOPLE
    ]
    warning = sentences.VERDICTS["no reliable profiles"] * sentences.is_unreliable(result)
    lead = " ".join(
        filter(
            None, [warning, sentences.verdict(result), sentences.unusual_words(result), sentences.patients_only(result)]
        )
    )
    notes = [scale.key] if scale and feet else []
    if len(feet) < len(result.shown):
        notes.append(WITHHELD)
    if repeats := sentences.repeats_words(result):
        notes.append(repeats)
    return Section(
        sentences.headline(result),
        [lead],
        pictures=[feet[i : i + per_row] for i in range(0, len(feet), per_row)],
        scale=result.layout.quantity if feet and not scale else None,
        notes=notes,
    )


def profile_section(result: Profiles, cluster: Cluster) -> Section:
    owners = tables.owners(result, cluster)
    weights = tables.weights_kg(result, cluster)
    by_group = Counter(person.group for person in owners if person.group)
    words = _about(result, cluster) + (
        f". Feet by group: {', '.join(f'{g} {n}' for g, n in by_group.most_common())}." if by_group else "."
    )
    words += f" Body weight {tables.mean_and_sd(weights)} kg." if weights else ""
    if sentences.is_unreliable(result):
        words += " Not a reliable profile."
    elif result.trust and cluster.number in result.trust.stability:
        words += f" Stability {result.trust.stability[cluster.number]:.2f}."
    if sentences.is_patients_only(result, cluster):
        words += f" Found only in {sentences.patients_words(result)}."
    title = f"{cluster.title}: {cluster.name}"
    if cluster.people < LEAST_PEOPLE:
        return Section(title, [words], notes=[WITHHELD])
    boxes = Picture(region_boxes(result.layout, cluster.members_box, height=190))
    notes = ["Boxes hold the middle half of the samples.", *region_key(result.layout.clinical_names)]
    return Section(title, [words], pictures=[[boxes]], notes=notes * (cluster is result.shown[0]))


def loads_section(result: Profiles) -> Section | None:
    """What `peaks` or `impulses` clustered. It is described and not tested: profiles differ in it by construction."""
    if result.load is None or not result.profiles:
        return None
    lead = f"The feet were grouped by these values. Each is a profile's mean, in {result.load.unit}."
    figure = load_lines(result, result.load, with_feet=False)
    title = f"{result.load.title} per region"
    return Section(title, [lead], pictures=[[Picture(figure)]], table=tables.loads_table(result))


def groups_section(result: Profiles) -> Section | None:
    if len(names := tables.groups_of(result)) < 2:
        return None
    counts = {name: [len(tables.owners(result, cluster, name)) for cluster in result.shown] for name in names}
    figure = groups_by_profile([f"{c.number} {c.name}" for c in result.shown], counts)
    if not result.profiles:
        otherwise = "These clusters hold too few people to compare the groups."
    elif result.groups.patients and not sentences.is_unreliable(result):
        otherwise = f"No profile was found in {sentences.patients_words(result)} alone."
    else:
        otherwise = "The bars count each group's feet in each profile."
    return Section("The groups", [sentences.patients_only(result) or otherwise], pictures=[[Picture(figure)]])
