"""Profiles as the command line prints them. Scripts depend on the names in `as_data`."""

from typing import TYPE_CHECKING, Any

import msgspec

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.model.errors import Unavailable
from plantar_dash.model.file_names import file_names
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.wording import count
from plantar_dash.present.table import left_out_data

if TYPE_CHECKING:  # It would load the readers, which `profiles` does not need.
    from plantar_dash.analyses.profiles.method.placing import Placement
    from plantar_dash.pipeline.describing import Unstored

OtherSets = list[tuple[RecordingSet, int]]


def as_data(result: Profiles, other_sets: OtherSets) -> dict[str, Any]:
    medoids = {cluster.medoid for cluster in result.clusters}
    trust = result.trust
    evidence = trust and {
        "silhouette": trust.silhouette,
        "nulls_beaten": trust.nulls_beaten,
        "not_apart": [[pair.first, pair.second] for pair in trust.not_apart],
    }
    return {
        **({"verdict": trust.verdict, "trust": evidence} if trust else {}),
        "regions": result.layout.region_names,
        **({"load_regions": result.load_regions} if result.load else {}),
        "k": result.chosen.clusters,
        "silhouette": result.chosen.silhouette,
        "cost": sum(cluster.cost for cluster in result.clusters),
        "qualifies": result.chosen.qualifies,
        "summary": sentences.verdict_with_evidence(result),
        "settings": msgspec.to_builtins(result.request),
        "synthetic": result.set.synthetic,
        "runs": msgspec.to_builtins(result.scores),
        "clusters": [
            {
                "cluster": cluster.number,
                "name": cluster.name,
                "size": len(cluster.members),
                "people": cluster.people,
                "is_profile": cluster.is_profile,
                "stability": trust and trust.stability.get(cluster.number),
            }
            for cluster in result.clusters
        ],
        "feet": [
            {
                "file": foot.entry.file,
                "path": foot.entry.shown_path,
                "trials": len(foot.trials),
                "participant": foot.entry.label.participant,
                "session": foot.entry.label.session,
                "group": result.person(foot).group,
                "side": foot.entry.label.side,
                "cluster": foot.cluster,
                "is_medoid": index in medoids,
                "silhouette": foot.silhouette,
                "mean_rpp": foot.mean_rpp.tolist(),
                **({result.load.measure: foot.point.tolist()} if result.load else {}),
                "release_share": foot.release_share,
            }
            for index, foot in enumerate(result.feet)
        ],
        "left_out": left_out_data(result.left_out),
        "other_sets": [{"set": str(other), "feet": feet} for other, feet in other_sets],
    }


def as_text(result: Profiles, other_sets: OtherSets) -> str:
    lines = [
        f"{sentences.headline(result)}.",
        sentences.repeats_words(result),
        sentences.verdict_with_evidence(result),
        sentences.patients_only(result),
        "",
    ]
    for cluster in result.shown:
        size = f"{count(len(cluster.members), 'foot')} of {count(cluster.people, 'person')}"
        if result.trust and cluster.number in result.trust.stability:
            size += f"; stability {result.trust.stability[cluster.number]:.2f}"
        lines.append(f"{cluster.title}: {cluster.name}. {size}; most typical: {result.feet[cluster.medoid].label}")
    lines += [f"Unusual foot: {foot.label}" for foot in result.unusual]
    lines += [f"Left out: {foot.entry.label}. {foot.reason}" for foot in result.left_out]
    lines += [f"Left out: {count(feet, 'foot')} of another set ({other}); see --set." for other, feet in other_sets]
    lines += ["", sentences.settings_words(result.request)]
    return "\n".join(line for line in lines if line is not None)


def assignments_as_data(assigned: "list[Unstored[Placement]]") -> dict[str, Any]:
    feet = []
    refused = []
    names = file_names(one.path for one in assigned)
    for one in assigned:
        label = one.entry.label if one.entry else None
        place = {"file": names[one.path], "path": one.path, "side": label and label.side}
        if isinstance(one.outcome, Unavailable):
            refused.append(place | {"reason": one.outcome.reason})
        else:
            feet.append(place | {"participant": label and label.participant} | vars(one.outcome))
    return {"feet": feet, "refused": refused}


def assignments_as_text(assigned: "list[Unstored[Placement]]", reference: Profiles) -> str:
    names = {c.number: f"{c.title}, {c.name}" for c in reference.clusters}
    lines = []
    for one in assigned:
        placed = one.outcome
        what = f"{one.path} ({one.entry.label})" if one.entry else one.path
        if isinstance(placed, Unavailable):
            lines.append(f"{what}: refused. {placed.reason}")
        else:
            found = names[placed.nearest] if placed.cluster else f"unlike any; the nearest is {names[placed.nearest]}"
            second = f"; runner-up {placed.runner_up} by a margin of {placed.margin:.3f}" if placed.runner_up else ""
            lines.append(f"{what}: {found} (distance {placed.distance:.3f}{second})")
    return "\n".join(lines)
