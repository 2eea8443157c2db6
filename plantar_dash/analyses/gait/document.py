"""What is said of gait models, on a page, in a report and on the command line."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.stats import binomtest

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
NOT_DIAGNOSTIC = "That shows how well the models can be recognised. It is not diagnostic accuracy."


def feet_words(result: Gait) -> str:
    feet = result.request.method.feet
    sides = {walker.entry.label.side for walker in result.sample.walkers}
    if sides == {None}:
        return "sides not known, so none mirrored"
    if feet == "mirrored" and not result.sample.mirror_left:
        return "left feet as they are"
    if feet == "mirrored" and sides == {"right"}:
        return "right feet as they are"
    return FEET[feet].lower()


def steps_words(result: Gait) -> str:
    if example := result.request.example:
        return f"Published steps of {example} feet"
    return f"{sentence_case(str(result.set))} · {feet_words(result)}"


def settings_words(result: Gait) -> str:
    source = steps_words(result)
    method = result.request.method
    return f"{source} · {count(len(result.names), 'model')} · {KERNELS[method.kernel]} SVM · seed {method.seed}"


def headline(result: Gait) -> str:
    steps = count(len(result.labels), "synthetic step" if result.set.synthetic else "step")
    whose = f" of {count(len(result.people), 'person')}" if len(result.people) > 1 else ""
    return f"{count(len(result.names), 'way')} of rolling over the foot (gait models) in {steps}{whose}."


def _memberships(result: Gait) -> tuple[float, float]:
    """A step's mean share in its own model, and what that would be with no structure."""
    return float(result.memberships.max(axis=1).mean()), 1 / len(result.names)


def firmness(result: Gait) -> str:
    own, none = _memberships(result)
    above_none = (own - none) / (1 - none)
    if above_none > 0.65:
        return "They are distinct: on the whole, a step clearly follows one of them."
    if above_none > 0.25:
        return "They overlap: many steps lie between them."
    return "They hardly differ, so do not read them as kinds of gait."


def firmness_evidence(result: Gait) -> str:
    own, none = _memberships(result)
    return (
        f"By fuzzy c-means of the centre-of-pressure line, a step belongs to its own model by {own:.0%} on average, "
        f"where {none:.0%} would be no structure."
    )


def model_title(result: Gait, label: int) -> str:
    return f"{label + 1} {result.names[label]}"


def _usual_side(result: Gait, label: int) -> Side | None:
    """That of over three quarters of a model's steps."""
    sides = result.sample.sides[result.labels == label]
    lean = sides.sum() / max(len(sides), 1)
    if abs(lean) <= 0.5:
        return None
    return "right" if lean > 0 else "left"


def models_section(result: Gait) -> Section:
    sample = result.sample
    box = 1 if sample.scaled else np.tile(BOX, 5)
    centres = result.models.centres * result.models.scale / box
    sides = [_usual_side(result, label) for label in range(len(centres))]
    pictures = []
    for label, centre in enumerate(centres):
        own = result.labels == label
        colour = theme.profile_colour(label + 1)
        figure = model_line(centre, sample.features[own] / box, sides[label], colour)
        steps = count(int(own.sum()), "step")
        pictures.append(Picture(figure, title=model_title(result, label), caption=steps, colour=colour))
    notes = [
        "The bold line is the model, through the centre of pressure at 0, 25, 50, 75 and 100% of contact (1 to 5). "
        "Faint lines are some of its steps."
    ]
    if sample.mirror_left:
        notes.append("Left feet are mirrored, so every model is drawn on a right foot.")
    if None in sides:
        notes.append("A box stands for the footprint where the side is mixed or not known.")
    if sample.scaled:
        notes.append("The table gives shares of each feature's maximum, so places on the foot are approximate.")
    if result.request.example:
        notes.append(f"Real steps, as printed in Table {TABLE_NUMBERS[result.request.example]} of {CREDIT}.")
    rows = [pictures[start : start + 5] for start in range(0, len(pictures), 5)]
    return Section("The path of the load, from heel to toe", pictures=rows, notes=notes)


def _group_of(result: Gait, walker: Walker) -> str:
    person = result.people.get(walker.entry.label.key)
    return (person and person.group) or NO_GROUP


def _steps_by(result: Gait, category_of_walkers: Iterable[str]) -> dict[str, list[int]]:
    """For each category, its number of steps in each model."""
    categories = result.sample.per_step(category_of_walkers)
    counts = {}
    for category in np.unique(categories):
        labels = result.labels[categories == category]
        counts[str(category)] = np.bincount(labels, minlength=len(result.names)).tolist()
    return counts


def composition_section(result: Gait, least_people: int = 0) -> Section:
    """A group is shown only if it has `least_people`."""
    walkers = result.sample.walkers
    labels = range(len(result.names))
    groups = _steps_by(result, (_group_of(result, walker) for walker in walkers))
    if len(groups) == 1:
        groups = {}
    sizes = Counter(person.group or NO_GROUP for person in result.people.values())
    groups = {name: steps for name, steps in groups.items() if sizes[name] >= least_people}
    sides = _steps_by(result, (walker.entry.label.side or "side not known" for walker in walkers))

    numbered = [f"Model {label + 1}" for label in labels]  # Names would crowd out the bars.
    by_group = groups_by_profile(numbered, groups, "Steps")
    shares = membership_bars(result.memberships, by_group["layout"]["height"])
    pictures = [Picture(shares, "How firmly each step belongs")]
    if groups:
        pictures.append(Picture(by_group, "Composition by group"))

    parts = [*groups.items(), *sides.items()]
    rows: list[list[Cell]] = []
    for label in labels:
        total = int((result.labels == label).sum())
        rows.append([model_title(result, label), total, *(steps[label] for _, steps in parts)])
    return Section(
        "What the models are made of",
        pictures=[pictures],
        table=Table(["Model", "Steps", *(sentence_case(name) for name, _ in parts)], rows),
        notes=[source_words(result.placed), f"The objective of fuzzy c-means is {result.models.objective:.4f}."],
    )


def agreement_words(result: Gait) -> str:
    return f"In a test on steps that were kept aside, {result.agreement:.0%} were given their own model again."


def identification_section(result: Gait) -> Section:
    found = result.identification
    names = [f"Model {n}" for n in range(1, len(result.names) + 1)]
    split = "whole people" if found.by_person else "consecutive blocks, since the steps are not of several known people"
    folds: list[list[Cell]] = [
        ["Steps", *(steps for steps, _ in found.folds)],
        ["Agreement", *(f"{share:.0%}" for _, share in found.folds)],
    ]
    kernels = ", ".join(f"{KERNELS[kernel]} {share:.0%}" for kernel, share in found.agreement.items())
    return Section(
        "Identifying a step's model",
        facts=[Fact(f"{result.agreement:.0%}", "of steps kept aside get their own model")],
        pictures=[[Picture(confusion_matrix(found.confusion, names, "The step's own model", "Recognised as"))]],
        table=Table(["Held-out fold", *map(str, range(1, len(found.folds) + 1))], folds),
        notes=[
            "The SVM (support vector machine) is a classifier, tested on steps that it did not learn from.",
            f"Agreement by kernel: {kernels}. The folds are {split}. {NOT_DIAGNOSTIC}",
            "The SVM gives a model only to steps that were not clustered; this test changes no step's model.",
        ],
    )


def groups_section(result: Gait, least_people: int = 0) -> Section:
    title = "Do steps tell the groups apart?"
    test = result.group_test
    if test is None:
        return Section(title, ["This needs two groups of at least two people each, from a participant sheet."])
    if min(map(sum, test.confusion)) < least_people:
        return Section(title, ["This is withheld, since one of the groups has too few people."])
    low, high = binomtest(test.right, test.people).proportion_ci(method="wilson")
    verdict = "better than" if low > test.majority else "not shown to be better than"
    return Section(
        title,
        lead=[f"Their steps put {test.right} of {test.people} people in their own group: {verdict} guessing."],
        facts=[
            Fact(f"{test.right / test.people:.0%}", f"of people (95% interval {low:.0%} to {high:.0%})"),
            Fact(f"{test.majority:.0%}", "by always guessing the largest group"),
            Fact(f"{test.step_accuracy:.0%}", "of single steps"),
        ],
        pictures=[[Picture(confusion_matrix(test.confusion, test.groups, "People's group", "Recognised as"))]],
        notes=["The classifier never saw the person that it judges. A person is put where most of their steps are."],
    )


def document(result: Gait) -> Document:
    sections = [
        Section(
            "",
            [f"{headline(result)} {firmness(result)} {firmness_evidence(result)}", agreement_words(result)],
            notes=[WITHHELD],
        ),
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
        [*(step[name] for name in plain), *step["features"], *step["memberships"]]
        for step in steps_as_data(walkers, result.placed)
    ]
    centres: list[list[Cell]] = [[n, result.names[n - 1], *result.models.centres[n - 1].tolist()] for n in models]
    return {
        "Models": Table(["Model", "Name", *STEP_FEATURES], centres),
        "Feet": feet_table(walkers, result.placed)[0],
        "Steps": Table([*plain, *STEP_FEATURES, *(f"membership {n}" for n in models)], steps),
        "Left out": Table(["Recording", "Reason"], [[str(one.entry.label), one.reason] for one in result.left_out]),
    }
