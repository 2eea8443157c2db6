"""What is said of gait models, on a page, in a report and on the command line."""

from collections import Counter
from typing import Any

import numpy as np

from plantar_dash.analyses.gait.figures import membership_bars, model_line
from plantar_dash.analyses.gait.finding import Gait, Walker
from plantar_dash.analyses.gait.method.steps import BOX
from plantar_dash.analyses.gait.people import feet_table, source_words, steps_as_data
from plantar_dash.demo.cop_tables import CREDIT, TABLE_NUMBERS
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.model.recording import STEP_FEATURES, Side
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.present import theme
from plantar_dash.present.composition import groups_by_profile
from plantar_dash.present.confusion import confusion_matrix
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Document, Fact, Picture, Section
from plantar_dash.present.table import Cell, Table

FEET = {"mirrored": "Both, left mirrored", "both": "Both as they are", "left": "Left feet", "right": "Right feet"}
KERNELS = {"gaussian": "Gaussian", "linear": "Linear", "polynomial": "Polynomial"}
NOT_DIAGNOSTIC = "This is agreement with the clustering's own labels, not diagnostic accuracy."


def _feet_words(result: Gait) -> str:
    feet = result.request.method.feet
    sides = {walker.entry.label.side for walker in result.sample.walkers}
    if sides == {None}:
        return "sides not known, so none mirrored"
    if feet == "mirrored" and not result.sample.mirror_left:
        return "left feet as they are"
    if feet == "mirrored" and sides == {"right"}:
        return "right feet as they are"
    return FEET[feet].lower()


def settings_words(result: Gait) -> str:
    request, method = result.request, result.request.method
    source = (
        f"Table {TABLE_NUMBERS[request.example]} of the paper"
        if request.example
        else f"{sentence_case(str(result.set))} · {_feet_words(result)}"
    )
    return f"{source} · {count(len(result.names), 'model')} · {KERNELS[method.kernel]} SVM · seed {method.seed}"


def headline(result: Gait) -> str:
    steps = count(len(result.labels), "synthetic step" if result.set.synthetic else "step")
    whose = f" of {count(len(result.people), 'person')}" if len(result.people) > 1 else ""
    return f"{count(len(result.names), 'model')} of the centre-of-pressure line in {steps}{whose}."


def firmness(result: Gait) -> str:
    own, none = float(result.memberships.max(axis=1).mean()), 1 / len(result.names)
    above_none = (own - none) / (1 - none)
    words = "are distinct" if above_none > 0.65 else "overlap" if above_none > 0.25 else "hardly differ"
    return f"They {words}: a step belongs to its own by {own:.0%} on average, where {none:.0%} would be no structure."


def model_title(result: Gait, label: int) -> str:
    return f"{label + 1} {result.names[label]}"


def models_section(result: Gait) -> Section:
    sample, pictures, sides = result.sample, [], list[Side | None]()
    box = 1 if sample.scaled else np.tile(BOX, 5)
    for label, centre in enumerate(result.models.centres * result.models.scale / box):
        own, colour = result.labels == label, theme.profile_colour(label + 1)
        lean = sample.sides[own].sum() / max(own.sum(), 1)
        sides.append("right" if lean > 0.5 else "left" if lean < -0.5 else None)
        figure = model_line(centre, sample.features[own] / box, sides[-1], colour)
        pictures.append(Picture(figure, model_title(result, label), count(int(own.sum()), "step"), colour))
    notes = [
        "The bold line is the model, through the centre of pressure at 0, 25, 50, 75 and 100% of contact (1 to 5). "
        "Faint lines are some of its steps.",
        "Left feet are mirrored, so every model is drawn on a right foot." if sample.mirror_left else "",
        "A box stands for the footprint where the side is mixed or not known." * (None in sides),
        "The table gives shares of each feature's maximum, so places on the foot are approximate." * sample.scaled,
        f"Real steps, as printed in {CREDIT}." * bool(result.request.example),
    ]
    rows = [pictures[i : i + 5] for i in range(0, len(pictures), 5)]
    return Section("Each model's line", pictures=rows, notes=list(filter(None, notes)))


def _group_of(result: Gait, walker: Walker) -> str:
    person = result.people.get(walker.entry.label.key)
    return (person and person.group) or NO_GROUP


def composition_section(result: Gait, least_people: int = 0) -> Section:
    """A group is shown only if it has `least_people`."""
    sample, titles = result.sample, [model_title(result, label) for label in range(len(result.names))]

    def steps_by(values: Any) -> dict[str, list[int]]:
        per_step = sample.per_step(values)
        return {
            str(v): np.bincount(result.labels[per_step == v], minlength=len(titles)).tolist()
            for v in np.unique(per_step)
        }

    groups = steps_by(_group_of(result, walker) for walker in sample.walkers)
    sizes = Counter(person.group or NO_GROUP for person in result.people.values())
    several_groups = len(groups) > 1
    groups = {name: steps for name, steps in groups.items() if several_groups and sizes[name] >= least_people}
    sides = steps_by(walker.entry.label.side or "side not known" for walker in sample.walkers)
    numbered = [f"Model {number}" for number in range(1, len(titles) + 1)]  # Names would crowd out the bars.
    by_group = groups_by_profile(numbered, groups, "Steps")
    shares = membership_bars(result.memberships, by_group["layout"]["height"])
    pictures = [Picture(shares, "How firmly each step belongs (fuzzy c-means)")]
    if groups:
        pictures.append(Picture(by_group, "Composition by group"))
    parts = [*groups.items(), *sides.items()]
    rows: list[list[Cell]] = [
        [title, int((result.labels == i).sum()), *(steps[i] for _, steps in parts)] for i, title in enumerate(titles)
    ]
    return Section(
        "What the models are made of",
        pictures=[pictures],
        table=Table(["Model", "Steps", *(sentence_case(name) for name, _ in parts)], rows),
        notes=[source_words(result.placed), f"The objective of fuzzy c-means is {result.models.objective:.4f}."],
    )


def agreement_words(result: Gait) -> str:
    return f"An SVM gives {result.agreement:.0%} of held-out steps the model that the clustering gave them."


def identification_section(result: Gait) -> Section:
    found, names = result.identification, [f"Model {n}" for n in range(1, len(result.names) + 1)]
    split = "whole people" if found.by_person else "consecutive blocks, since the steps are not of several known people"
    folds: list[list[Cell]] = [
        ["Steps", *(steps for steps, _ in found.folds)],
        ["Agreement", *(f"{share:.0%}" for _, share in found.folds)],
    ]
    return Section(
        "Identifying a step's model",
        facts=[Fact(f"{share:.0%}", f"{KERNELS[kernel]} kernel") for kernel, share in found.agreement.items()],
        pictures=[[Picture(confusion_matrix(found.confusion, names, "By the clustering", "By the SVM"))]],
        table=Table(["Held-out fold", *map(str, range(1, len(found.folds) + 1))], folds),
        notes=[
            "The SVM (support vector machine) is a classifier, tested on steps that it did not learn from.",
            f"The folds are {split}. {NOT_DIAGNOSTIC}",
            "The SVM gives a model only to steps that were not clustered; this test changes no step's model.",
        ],
    )


def groups_section(result: Gait, least_people: int = 0) -> Section:
    from scipy.stats import binomtest

    title = "Do steps tell the groups apart?"
    if (test := result.group_test) is None:
        return Section(title, ["This needs two groups of at least two people each, from a participant sheet."])
    if min(map(sum, test.confusion)) < least_people:
        return Section(title, ["This is withheld, since one of the groups has too few people."])
    low, high = binomtest(test.right, test.people).proportion_ci(method="wilson")
    verdict = "better than" if low > test.majority else "not shown to be better than"
    return Section(
        title,
        [f"Their steps put {test.right} of {test.people} people in their own group: {verdict} the baseline."],
        [
            Fact(f"{test.right / test.people:.0%}", f"of people (95% interval {low:.0%} to {high:.0%})"),
            Fact(f"{test.majority:.0%}", "baseline: always the largest group"),
            Fact(f"{test.step_accuracy:.0%}", "of single steps"),
        ],
        [[Picture(confusion_matrix(test.confusion, test.groups, "People's group", "By the SVM"))]],
        notes=["The SVM never saw the person that it judges. A person is put where most of their steps are."],
    )


def document(result: Gait) -> Document:
    sections = [
        Section("", [f"{headline(result)} {firmness(result)}", agreement_words(result)], notes=[WITHHELD]),
        models_section(result),
        composition_section(result, LEAST_PEOPLE),
        identification_section(result),
        groups_section(result, LEAST_PEOPLE),
    ]
    return Document("Gait models", settings_words(result), result.set.synthetic, sections)


def sheets(result: Gait) -> dict[str, Table]:
    models = range(1, len(result.names) + 1)
    walkers = result.sample.walkers
    plain = ("participant", "session", "side", "file", "start_s", "contact_s", "cluster")
    steps = [
        [*map(step.get, plain), *step["features"], *step["memberships"]]
        for step in steps_as_data(walkers, result.placed)
    ]
    centres: list[list[Cell]] = [[n, result.names[n - 1], *result.models.centres[n - 1].tolist()] for n in models]
    return {
        "Models": Table(["Model", "Name", *STEP_FEATURES], centres),
        "Feet": feet_table(walkers, result.placed)[0],
        "Steps": Table([*plain, *STEP_FEATURES, *(f"membership {n}" for n in models)], steps),
        "Left out": Table(["Recording", "Reason"], [[str(one.entry.label), one.reason] for one in result.left_out]),
    }
