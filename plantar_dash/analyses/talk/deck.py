"""The deck that an address asks for.

`analysis` names the profiles whose story is told, and `slides` lists the presenter's own choice in its order.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.figures.pictures import VIEW_KEY
from plantar_dash.analyses.profiles.outcomes.testing import ADJUST_KEY, OUTCOME_KEY
from plantar_dash.analyses.profiles.pages.frames import RESULT_VIEWS
from plantar_dash.analyses.talk import cases, sources
from plantar_dash.analyses.talk.blanking import SlideBlanker
from plantar_dash.analyses.talk.sources import SlideSource, source_name
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, in_sentence
from plantar_dash.pipeline.roster import roster
from plantar_dash.present.slides import Deck, Slide
from plantar_dash.study import results
from plantar_dash.study.store import Study

SLIDES_KEY = "slides"
MOST_SLIDES = 60
OPENING = "opening"
CONCLUSION = "conclusion"
_BETWEEN_KEYS = "."
_NO_SLIDES = "none"
_MOST_POINTS = 6
_MOST_FITTINGS_TRIED = 8
_TITLE = "Plantar pressure"
_NO_DIAGNOSIS = "These findings describe and compare. They are not a diagnosis."


def listed(keys: Sequence[str]) -> str:
    """As an address has them."""
    return _BETWEEN_KEYS.join(keys) or _NO_SLIDES


def keys_in(text: str) -> list[str]:
    keys = list(dict.fromkeys(key for key in text.split(_BETWEEN_KEYS) if key not in ("", _NO_SLIDES)))
    if len(keys) > MOST_SLIDES:
        raise Refused(f"A talk has at most {MOST_SLIDES} slides. Remove some first.")
    return keys


def _own_name(key: str) -> str:
    return key.rpartition("-")[2]


def with_added(keys: Sequence[str], added: Sequence[Slide]) -> list[str]:
    """Findings go before the checks and the conclusion, an opening goes first, and an appendix last."""
    merged = list(keys)
    for slide in added:
        if slide.key in merged:
            continue
        closing = {"finding": ("trust", CONCLUSION), "conclusion": ("table", "profile1", "methods")}.get(slide.kind, ())
        place = next((place for place, key in enumerate(merged) if _own_name(key) in closing), len(merged))
        if slide.kind == "opening":
            place = 0
        merged.insert(len(merged) if slide.appendix else place, slide.key)
    return merged


class Talk:
    """The slides that an address names, and those that it could. Each source is read once."""

    def __init__(self, study: Study, query: Mapping[str, str]) -> None:
        self._study = study
        self._chosen = query.get(SLIDES_KEY)
        self._view = {name: query[name] for name in (OUTCOME_KEY, ADJUST_KEY, VIEW_KEY) if query.get(name)}
        self._sources: dict[str, SlideSource] = {}
        self.story = query.get("analysis") or RESULT_VIEWS.entry(study).get("analysis")

    @property
    def settings(self) -> dict[str, str]:
        """All of its address but the choice of slides."""
        return {"analysis": self.story, **self._view} if self.story else {}

    @property
    def is_own_choice(self) -> bool:
        return self._chosen is not None

    @property
    def is_out_of_date(self) -> bool:
        """Of the sources that have been read."""
        return any(source.is_out_of_date for source in self._sources.values())

    def source(self, name: str) -> SlideSource:
        if name not in self._sources:
            self._sources[name] = sources.source_called(self._study, name, self._view if name == self.story else None)
        return self._sources[name]

    def slide(self, key: str) -> Slide:
        """As its source gives it. See `finished`."""
        if key == OPENING:
            return Slide(key, _TITLE, "What did we find under these feet?", kind="opening")
        if key == CONCLUSION:
            return Slide(key, "Conclusion", "", kind="conclusion")
        for slide in self.source(source_name(key)).slides:
            if slide.key == key:
                return slide
        raise Refused("This slide is no longer to be had, since the study has changed. Choose the slides again.")

    def offered(self) -> list[Slide]:
        """The story's own slides or, without a story, an opening and a conclusion."""
        return self.source(self.story).slides if self.story else [self.slide(OPENING), self.slide(CONCLUSION)]

    def _own_differences(self, story_id: int) -> list[Slide]:
        """The presenter's latest comparison, if it is of people in the story."""
        study = self._study
        stored = results.own_latest(study, DIFFERENCES.name)
        if stored and set(results.people_in(study, stored.id)) <= set(results.people_in(study, story_id)):
            with suppress(Refused):
                return self.source(str(stored.id)).slides[:1]
        return []

    def _example_case(self, story_id: int, *, synthetic: bool) -> list[Slide]:
        """Of the first person in the story whose fitting has a verdict, whichever that is."""
        in_story = set(results.people_in(self._study, story_id))
        members = [member for member in roster(self._study) if member.key in in_story]
        for member in islice(cases.likely_fittings(members), _MOST_FITTINGS_TRIED):
            with suppress(Refused):
                leading = self.source(sources.case_name(sources.FITTING, member.handle)).slides[0]
                if leading.synthetic == synthetic:
                    return [leading]
        return []

    @cached_property
    def keys(self) -> list[str]:
        if self._chosen is not None:
            return keys_in(self._chosen)
        if self.story is None:
            return []
        story = self.offered()
        keys = [slide.key for slide in story]
        stored = results.get(self._study, PROFILES.name, self.source(self.story).analysis or 0)
        if stored is None:
            return keys
        added = [*self._own_differences(stored.id), *self._example_case(stored.id, synthetic=story[0].synthetic)]
        return with_added(keys, added)

    def person_of(self, slide: Slide) -> str | None:
        return self.source(source_name(slide.key)).person if slide.key not in (OPENING, CONCLUSION) else None

    def _points(self, slides: Sequence[Slide]) -> list[str]:
        """The main findings that were shown. A case gives one, which is its worse foot's."""
        findings = [one for one in slides if one.kind == "finding" and not one.appendix]
        points = []
        for slide in findings:
            if person := self.person_of(slide):
                own = [one for one in findings if self.person_of(one) == person]
                worst = max(own, key=lambda one: any(fact.tone == "danger" for fact in one.facts))
                points.append(f"In one case, {in_sentence(worst.title)}")
            elif _own_name(slide.key) != "people":
                name = source_name(slide.key)
                has_own_filter = name != self.story and self.source(name).is_filtered
                points.append(f"{slide.title} (within a filter)" if has_own_filter else slide.title)
        return list(dict.fromkeys(points))

    def _concluded(self, slide: Slide, slides: Sequence[Slide]) -> Slide:
        """Its points are the findings that were shown, but for those that its title already gives."""
        unsaid = [one for one in slides if not (slide.title and _own_name(one.key).startswith("overview"))]
        points = [point for point in self._points(unsaid) if point.casefold() not in slide.title.casefold()]
        title = slide.title or (points.pop(0) if points else "No finding has been shown")
        notes = [f"{point}." for point in (title, *points)]
        lines = [*slide.lines, _NO_DIAGNOSIS]
        if len(points) > _MOST_POINTS:
            checks = {one.title for one in slides if _own_name(one.key) == "trust"}
            kept = sorted(points, key=lambda point: point not in checks)[:_MOST_POINTS]
            lines[-1] += f" Not repeated here: {count(len(points) - len(kept), 'further finding')}."
            points = [point for point in points if point in kept]
        return replace(slide, title=title, lines=lines, points=points, notes=notes)

    def finished(self, slides: Sequence[Slide]) -> list[Slide]:
        """With the cases numbered, the conclusion filled in, and any ID or date taken out."""
        people = list(dict.fromkeys(filter(None, map(self.person_of, slides))))
        any_synthetic = any(slide.synthetic for slide in slides)
        blanker = SlideBlanker(self._study)
        finished = []
        for slide in slides:
            shown = slide
            if person := self.person_of(slide):
                shown = replace(slide, topic=f"Case {people.index(person) + 1}: {slide.topic}")
            elif slide.kind == "conclusion":
                shown = replace(self._concluded(slide, slides), synthetic=slide.synthetic or any_synthetic)
            elif slide.key == OPENING:
                shown = replace(slide, synthetic=any_synthetic)
            finished.append(blanker.slide(shown))
        return finished

    def deck(self) -> Deck:
        slides = [self.slide(key) for key in self.keys]
        used = [self.source(source_name(key)) for key in self.keys if key not in (OPENING, CONCLUSION)]
        return Deck(
            "Foot profiles" if self.story else _TITLE,
            self.finished(slides),
            {**self.settings, SLIDES_KEY: listed(self.keys)} if slides else self.settings,
            analyses=tuple(dict.fromkeys(source.analysis for source in used if source.analysis)),
            people=tuple(dict.fromkeys(source.person for source in used if source.person)),
        )


def deck_at(study: Study, query: Mapping[str, str]) -> Deck:
    """It has no slides where there is nothing to present, and is refused if any of them may no longer be shown."""
    return Talk(study, query).deck()
