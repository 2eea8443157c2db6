"""The profiles' feet: all of them side by side, and each by itself."""

import statistics
from collections.abc import Sequence

from plantar_dash.analyses.profiles.documents import sentences, tables
from plantar_dash.analyses.profiles.figures import maps, pictures
from plantar_dash.analyses.profiles.figures.talk import profile_label
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.model.layouts import Quantity
from plantar_dash.model.wording import count, region_key
from plantar_dash.present import theme
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Fact, Picture
from plantar_dash.present.pressure_scale import PressureScale, kept_scale
from plantar_dash.present.slides import MOST_PICTURES, Slide

_TOPIC = "The profiles"
_HEIGHT_PX = 340


def has_profiles(result: Profiles) -> bool:
    """Until they are checked, groups count only if they hold most feet and stand apart at all."""
    if result.trust is None and not (result.chosen.qualifies and sentences.silhouette_band(result)):
        return False
    return len(result.profiles) > 1 and not sentences.is_unreliable(result)


def found_words(result: Profiles) -> str:
    """The answer to the talk's question."""
    if not has_profiles(result):
        return "These feet form no reliable profiles"
    number = len(result.profiles)
    verb = "fall" if result.trust and result.trust.verdict == "reliable" else "seem to fall"
    return f"The feet {verb} into {number} profiles"


def _picture(result: Profiles, cluster: Cluster, scale: PressureScale | None) -> Picture:
    """The mean pressure picture where there is a `scale`, and otherwise what the feet were grouped by."""
    figure = pictures.mean_picture(result, cluster, scale, _HEIGHT_PX) if scale else None
    if figure and scale:
        figure["layout"]["coloraxis"] = kept_scale(scale)
    else:
        figure = maps.profile_map(result, cluster, maps.load_scale_of([result]), _HEIGHT_PX)
    caption = f"{count(len(cluster.members), 'foot')} of {count(cluster.people, 'person')}"
    return Picture(figure, profile_label(cluster), caption, theme.profile_colour(cluster.number))


def _title(result: Profiles) -> str:
    if not has_profiles(result):
        return found_words(result)
    largest, second, *_ = sorted(result.profiles, key=lambda profile: -len(profile.members))
    if len(largest.members) == len(second.members):
        return found_words(result)
    return f"{found_words(result)}, and the commonest is “{largest.name}”"


def _key_words(result: Profiles, scale: PressureScale | None) -> str:
    if scale:
        return f"Peak pressure in {scale.unit}, averaged over the feet. One foot's own peak is usually higher."
    if load_scale := maps.load_scale_of([result]):
        return load_scale.key
    quantity = result.layout.quantity
    return f"Mean {quantity}, from each foot's own lowest (0) to its highest (100)."


def _relative(result: Profiles, scale: PressureScale | None) -> Quantity | None:
    """What the feet show in relative terms, if they do."""
    return None if scale or maps.load_scale_of([result]) else result.layout.quantity


def overview_slides(result: Profiles, scale: PressureScale | None) -> list[Slide]:
    """More profiles than fit in a row run on to a further slide."""
    drawn = [cluster for cluster in result.shown if cluster.people >= LEAST_PEOPLE]
    key = _key_words(result, scale) if drawn else ""
    if not has_profiles(result) and len(drawn) > 1:
        key = f"These are the best groups that could be made, but they are not types of foot. {key}"
    withheld = WITHHELD if len(drawn) < len(result.shown) else None
    lines = list(filter(None, [key, sentences.unusual_words(result) or withheld]))
    notes = [sentences.verdict(result), f"The recordings: {result.set}."]
    per_slide = MOST_PICTURES if len(drawn) <= MOST_PICTURES else MOST_PICTURES - 1
    rows: list[Sequence[Cluster]] = [drawn[at : at + per_slide] for at in range(0, len(drawn), per_slide)] or [[]]
    return [
        Slide(
            f"overview{place + 1}",
            f"{_TOPIC}, continued" if place else _TOPIC,
            _title(result),
            lines,
            pictures=[_picture(result, cluster, scale) for cluster in row],
            scale=_relative(result, scale) if row else None,
            notes=notes,
        )
        for place, row in enumerate(rows)
    ]


def profile_slide(result: Profiles, profile: Cluster, scale: PressureScale | None) -> Slide:
    facts = [Fact(f"{len(profile.members):,} feet", f"of {count(profile.people, 'person')}")]
    if weights := tables.weights_kg(result, profile):
        facts.append(Fact(f"{statistics.fmean(weights):.0f} kg", "mean body weight"))
    if sentences.is_patients_only(result, profile):
        facts.append(Fact("Only", f"in {sentences.patients_words(result)}"))
    share = len(profile.members) / len(result.feet)
    return Slide(
        f"profile{profile.number}",
        _TOPIC,
        f"{profile.title}, “{profile.name}”, holds {share:.0%} of the feet",
        [_key_words(result, scale)],
        facts,
        [Picture(_picture(result, profile, scale).figure)],
        _relative(result, scale),
        notes=[sentences.verdict(result), *region_key(result.layout.clinical_names)],
        appendix=True,
    )
