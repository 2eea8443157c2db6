"""A sensor reduction in words, pictures and tables, for its pages, its report and its command."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from plantar_dash.analyses.sensors.figures import curves
from plantar_dash.analyses.sensors.figures.curves import BEST, COLOURS, STANDARD, TREE
from plantar_dash.analyses.sensors.figures.maps import InsoleView
from plantar_dash.analyses.sensors.finding import Insole, Sensors
from plantar_dash.analyses.sensors.method.reduction import USUAL_SIZE, SensorSet
from plantar_dash.analyses.sensors.method.tree import LEAST_SHARE, passing
from plantar_dash.model import layouts
from plantar_dash.model.wording import count, region_key
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.table import Cell, Table

_SHORT_S = 2.5
_CHAINED = 0.8
SIGNAL_KEPT = (
    "A linear map from the chosen sensors to all sensors is fitted on the first half of each recording. "
    "The signal kept is that map's pooled R² on the second half."
)
_STAGES = ("A. Spanning tree", "B. Weak links cut", "C. Variance filter", "D. Final groups")


def _setting(options: Mapping[str, str], name: str, *, default: float, least: float, most: float) -> float:
    try:
        value = float(options[name])
    except (KeyError, ValueError):
        value = default
    if not math.isfinite(value):
        value = default
    return min(max(value, least), most)


def _share(r2: float) -> str:
    """Never rounded up. Below 0, the rebuilt signal is worse than each sensor's mean."""
    if r2 <= 0:
        return "none"
    percent = math.floor(100 * r2 + 1e-4)
    return f"{percent}%" if percent else "under 1%"


def _counted_source(insole: Insole) -> str:
    return f"{insole.device}: {count(insole.recordings, 'recording')} of {count(insole.people, 'person')}"


def source_words(insole: Insole) -> str:
    return _counted_source(insole) if insole.recordings > 1 else f"{insole.device}: {insole.label}"


class ReductionView:
    """One insole under the settings `sensors`, `moment` (s), `threshold` and `variance` (%), each with a default."""

    def __init__(self, insole: Insole, options: Mapping[str, str], *, anonymous: bool = False) -> None:
        self._whose = f"One {insole.label.side or 'unknown'} foot" if anonymous else str(insole.label)
        self.insole = insole
        self.reduction = insole.reduction
        self._options = options
        self.size = round(_setting(options, "sensors", default=USUAL_SIZE, least=1, most=len(self.reduction.best)))
        self.threshold = _setting(options, "threshold", default=self.reduction.tree.knee, least=0, most=2)
        self.variance_percent = _setting(options, "variance", default=100 * LEAST_SHARE, least=0, most=100)
        self.groups = self.reduction.tree.groups(self.threshold)
        self.kept = passing(self.groups, self.variance_percent / 100)
        self.sets = {
            BEST: self.reduction.best[self.size - 1],
            TREE: self.reduction.from_tree[self.size - 1],
            STANDARD: self.reduction.standard,
        }
        self._drawn = InsoleView(self.reduction)
        self._unit = insole.unit or "raw units"

    @cached_property
    def frame(self) -> int:
        """The place in the excerpt that is nearest to the moment; by default, that of the highest load."""
        time_s = self.reduction.excerpt_s
        fullest_s = time_s[self.reduction.excerpt_values().sum(axis=1).argmax()]
        moment_s = _setting(self._options, "moment", default=fullest_s, least=time_s[0], most=time_s[-1])
        return int(np.abs(time_s - moment_s).argmin())

    @cached_property
    def representatives(self) -> SensorSet:
        sensors = [group.representative for group in self.kept]
        return SensorSet(sensors, self.reduction.held_out().r2(sensors))

    def answer(self) -> list[str]:
        """The finding, and then what qualifies it."""
        best, tree, standard = (_share(one.r2) for one in self.sets.values())
        these = f"These {self.size} sensors keep" if self.size > 1 else "This one sensor keeps"
        enough = next((len(one.sensors) for one in self.reduction.best if one.r2 >= 0.95), None)
        reach = f"Keeping 95% takes {count(enough, 'sensor')}." if enough else "No set that was tried keeps 95%."
        return [
            f"{these} {best} of the signal of all {len(self.reduction.placement.positions):,}.",
            f"The eight standard positions keep {standard}, and one sensor from each of "
            f"{count(self.size, 'group')} of like sensors keeps {tree}. {reach}",
        ]

    def cautions(self) -> list[str]:
        cautions = []
        if not self.insole.in_shoe:
            cautions.append(
                "On a plate the halves of one step load different parts of the foot, so these shares say little."
            )
        elif self.insole.recordings == 1 and np.ptp(self.reduction.excerpt_s) < _SHORT_S:
            cautions.append("This recording holds only a few steps at most. Record a longer walk before relying on it.")
        if self.reduction.unsound:
            cautions.append(f"Left out as faulty or mostly lost: {count(self.reduction.unsound, 'sensor')}.")
        return cautions

    def choice(self) -> Section:
        maps = [
            Picture(self._drawn.chosen(one.sensors, COLOURS[name]), name, f"Keeps {_share(one.r2)}", COLOURS[name])
            for name, one in self.sets.items()
        ]
        note = (
            "The tree groups sensors that rise and fall together, and takes one of each group. "
            "Sensors are chosen on the first half of each recording and tested on the second. "
            "The result holds for these feet and shoes; other people were not tested."
        )
        return Section("Where the sensors lie", pictures=[maps], notes=[note])

    def curve(self) -> Section:
        return Section(
            "What each further sensor adds", pictures=[[Picture(curves.kept_by_size(self.reduction, self.size))]]
        )

    def rebuilt(self) -> Section:
        excerpt = self.reduction.excerpt_values()
        held_out = self.reduction.held_out()
        real = excerpt[self.frame]
        top = float(max(real.max(), 0.2 * excerpt.max())) or 1.0
        maps = [Picture(self._drawn.load(real, top, self._unit), "Measured", "All sensors")]
        for name, one in self.sets.items():
            values = held_out.rebuilt(one.sensors, real)
            error = f"Rebuilt; off by {np.sqrt(np.mean((values - real) ** 2)):.3g} {self._unit} here"
            maps.append(Picture(self._drawn.load(values, top, self._unit, one.sensors), name, error, COLOURS[name]))
        note = (
            f"{self._whose}, at {self.reduction.excerpt_s[self.frame]:.2f} s, in the held-out half. The maps "
            "share one scale. Rings mark the sensors used, and the error is the root mean square at this moment only."
        )
        return Section("Measured and rebuilt pressure", pictures=[maps], notes=[note])

    def positions(self, *names: str) -> Table:
        """Of the named sets. A matrix's rows and columns count from 1, in the file's order."""
        placement = self.reduction.placement
        cells = np.column_stack(placement.matrix.row_and_column()) + 1 if placement.matrix else None
        standard = np.array(layouts.STANDARD.positions)
        rows: list[list[Cell]] = []
        for name in names:
            for number in self.reduction.numbers(self.sets[name].sensors):
                position = placement.positions[number - 1]
                offsets = (standard - position) * [layouts.WIDTH, 1]
                nearest = np.linalg.norm(offsets, axis=1).argmin()
                cell = [] if cells is None else cells[number - 1].tolist()
                percent = [round(100 * float(value)) for value in position[::-1]]
                rows.append([name, layouts.STANDARD.clinical_names[nearest], number, *percent, *cell])
        columns = ["Set", "Nearest standard position", "Sensor", "From the heel (%)", "From the medial edge (%)"]
        if cells is not None:
            columns += ["Row", "Column"]
        return Table(columns, rows)

    def chosen_positions(self) -> Section:
        note = "Positions are shares of the foot's length and width as drawn. To build an insole, go by sensor number."
        table = self.positions(BEST)
        unnamed = Table(table.columns[1:], [row[1:] for row in table.rows])
        return Section(
            "The chosen positions", table=unnamed, notes=[note, *region_key(layouts.STANDARD.clinical_names)]
        )

    def grouping(self) -> list[str]:
        """The finding, and then what qualifies it."""
        kept = count(len(self.kept), "group")
        chosen = "One sensor from each" if len(self.kept) > 1 else "Its central sensor"
        threshold = f"{self.threshold:g}"
        if self.threshold == self.reduction.tree.knee:
            threshold += " (the suggested one)"
        weak = len(self.groups) - len(self.kept)
        dropped = f"{weak or 'none'} {'carry' if weak > 1 else 'carries'} too little signal to keep"
        words = [
            f"The {len(self.reduction.channels):,} sensors that vary come down to {kept}. "
            f"{chosen} keeps {_share(self.representatives.r2)} of the signal.",
            f"Sensors that rise and fall together form a group. A threshold of {threshold} leaves "
            f"{count(len(self.groups), 'group')}, of which {dropped}.",
        ]
        largest_share = self.kept[0].share
        lower = self.reduction.tree.splitting(_CHAINED) if largest_share > _CHAINED else 0
        if lower > 0:
            words.append(
                f"Like neighbours chain into one group with {_share(largest_share)} of the variance. "
                f"A threshold of {lower:g} or less splits it."
            )
        return words

    def stages(self) -> Section:
        captions = (
            f"Total weight {self.reduction.tree.weights.sum():.3f}",
            f"{count(len(self.groups), 'group')}, linked by r ≥ {1 - self.threshold:.3g}",
            f"Grey: under {self.variance_percent:g}% of the variance",
            f"{count(len(self.kept), 'group')}, central sensors marked",
        )
        figures = self._drawn.stages(self.threshold, self.groups, len(self.kept))
        note = (
            "The tree links each sensor to those most like it, over the whole recording. So these groups, unlike the "
            "sets under “Which sensors to keep”, have seen the held-out half."
        )
        return Section(
            "From the tree to the groups", pictures=[[*map(Picture, figures, _STAGES, captions)]], notes=[note]
        )

    def knee(self) -> Section:
        figure = curves.groups_by_threshold(self.reduction, self.threshold)
        note = "Past the knee, a higher threshold joins few further groups. The dashed line is the threshold in use."
        return Section("Groups against threshold", pictures=[[Picture(figure)]], notes=[note])

    def correlations(self) -> Section:
        notes = ["Red sensors rise and fall together; blue ones take turns."]
        if len(self.reduction.correlation_picture) < len(self.reduction.channels):
            notes.append("Each cell is the mean over a few neighbouring sensors.")
        return Section(
            "Correlation matrix", pictures=[[Picture(curves.correlation_matrix(self.reduction))]], notes=notes
        )

    def group_table(self) -> Table:
        numbers = self.reduction.numbers(self.representatives.sensors)
        rows: list[list[Cell]] = [
            [rank, number, len(group.sensors), round(100 * group.share, 1)]
            for rank, (group, number) in enumerate(zip(self.kept, numbers, strict=True), 1)
        ]
        return Table(["Group", "Representative sensor", "Sensors", "Share of variance (%)"], rows)

    def series(self) -> Section:
        notes = [f"{self._whose}. The bold line is the representative, and the faint ones are others of its group."]
        if len(self.kept) > curves.MOST_SERIES:
            notes.append(f"The first {curves.MOST_SERIES} groups are shown.")
        figure = curves.grouped_series(self.reduction, self.kept, self._unit)
        table = self.group_table()
        shown = replace(table, rows=table.rows[: curves.MOST_SERIES])
        return Section("The groups over time", pictures=[[Picture(figure)]], table=shown, notes=notes)

    def tables(self) -> dict[str, Table]:
        reduction = self.reduction
        sets: list[list[Cell]] = [
            [name, len(one.sensors), round(one.r2, 5), " ".join(map(str, reduction.numbers(one.sensors)))]
            for name, own in ((BEST, reduction.best), (TREE, reduction.from_tree), (STANDARD, [reduction.standard]))
            for one in own
        ]
        members: list[list[Cell]] = [
            [number, rank, "kept" if rank <= len(self.kept) else "dropped"]
            for rank, group in enumerate(self.groups, 1)
            for number in reduction.numbers(group.sensors)
        ]
        edges: list[list[Cell]] = [
            [*reduction.numbers(edge), weight]
            for edge, weight in zip(reduction.tree.edges, reduction.tree.weights.tolist(), strict=True)
        ]
        return {
            "Positions": self.positions(*self.sets),
            "Signal kept": Table(["Set", "Size", "Held-out R²", "Sensors"], sets),
            "Groups": self.group_table(),
            "Members": Table(["Sensor", "Group", "Variance filter"], members),
            "Tree": Table(["Sensor", "Linked to", "Weight (1 − r)"], edges),
        }


def best_positions(result: Sensors, options: Mapping[str, str]) -> Table:
    return ReductionView(result.insoles[0], options).positions(BEST)


def document(result: Sensors, options: Mapping[str, str]) -> Document:
    sections = []
    for insole in result.insoles:
        view = ReductionView(insole, options, anonymous=True)
        sections += [
            replace(
                view.choice(), title=_counted_source(view.insole), lead=[*view.answer(), SIGNAL_KEPT, *view.cautions()]
            ),
            view.curve(),
            view.rebuilt(),
            view.chosen_positions(),
            replace(view.stages(), lead=view.grouping()),
            view.knee(),
            view.correlations(),
            view.series(),
        ]
    subtitle = "; ".join(dict.fromkeys(insole.device for insole in result.insoles))
    return Document("Which sensors to keep", subtitle, result.synthetic, sections)


def sheets(result: Sensors, options: Mapping[str, str]) -> dict[str, Table]:
    """Each table has the rows of every insole, named in its first column."""
    whole: dict[str, Table] = {}
    for insole in result.insoles:
        source = source_words(insole)
        if result.synthetic:
            source += " (synthetic)"
        for name, table in ReductionView(insole, options).tables().items():
            joined = whole.setdefault(name, Table(["Recordings", *table.columns], []))
            joined.rows.extend([source, *row] for row in table.rows)
    return whole
