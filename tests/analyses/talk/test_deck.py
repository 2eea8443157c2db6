"""A deck's story, its titles, and what it must never carry."""

import re
from dataclasses import replace

import plotly.graph_objects as go
import pytest

from plantar_dash import analyses
from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.differences.results import DifferenceRequest
from plantar_dash.analyses.differences.slides import differences_slides
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.sway.documents.slides import sway_slides
from plantar_dash.analyses.talk.blanking import SlideBlanker
from plantar_dash.analyses.talk.deck import Talk, deck_at, listed
from plantar_dash.model.criteria import Criterion
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, erasure, running
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.roster import member_called, roster
from plantar_dash.present import theme
from plantar_dash.present.document import Picture
from plantar_dash.present.slides import Slide
from plantar_dash.study import fittings, recordings, results
from plantar_dash.web.app import render_page
from tests.analyses.profiles.test_pooling import loaded_at
from tests.builders import recording, rows_of, text_of

JARGON = re.compile(r"[Ss]ilhouette|Jaccard|RPP|medoid|AUC|\bp [=<]|odds ratio")


def by_name(deck):
    return {slide.key.rpartition("-")[2]: slide for slide in deck.slides}


def handle_of(study, participant):
    return member_called(study, participant).handle


def two_kinds(groups):
    """Twelve people. The even ones load one region, and the odd ones another."""
    sheet = "".join(f"ZQ{n},{groups(n)},{'yes' if n % 2 and n > 1 else 'no'}\n" for n in range(12))
    feet = {f"ZQ{n}_1_L.csv": text_of(rows_of(loaded_at(7 * (n % 2), n))) for n in range(12)}
    return feet | {"sheet.csv": f"participant,group,ulcer_history\n{sheet}"}


def test_the_demo_tells_the_whole_story(demo):
    deck = deck_at(demo, {})
    slides = by_name(deck)
    main = [name for name, slide in slides.items() if not slide.appendix]
    assert " ".join(main) == "opening people overview1 groups outcome later level1 left trust conclusion"
    assert deck.slides[-1].topic == "Methods"
    assert [fact.value for fact in slides["methods"].facts] == [
        "1. Recorded",
        "2. Compared",
        "3. Grouped",
        "4. Checked",
    ]
    assert slides["opening"].lines[0] == "98 feet of 43 people analysed, some more than once"
    assert slides["people"].title == "43 people took part: 25 patients and 18 volunteers"
    assert slides["outcome"].title == "An earlier ulcer is more common in profile 4, “Whole forefoot load”"
    assert slides["later"].title.startswith("A later ulcer was seen most often in profile 4")
    (case,) = [member for member in roster(demo) if member.handle in deck.people]
    site = fitting_of(demo, case).feet[0].sites[0]
    assert slides["left"].title.endswith(f"fell from {site.before_kpa:.0f} to {site.after_kpa:.0f} kPa")
    assert slides["trust"].title in slides["conclusion"].points
    assert all(slide.synthetic and slide.notes for slide in deck.slides)
    assert all(slides[name].pictures for name in main[:-1])
    assert deck_at(demo, deck.query).query == deck.query


def test_no_slide_has_an_identifier_a_date_or_what_staff_typed(demo):
    case = member_called(demo, "DEMO-P05")
    fittings.set_aside(demo, case.key, "left", "MTH4", "Seen by Zebedee")
    for entry in case.entries:
        if entry.label.footwear:
            correcting.correct_recording(demo, entry.id, {"footwear": f"Zebedee {entry.label.footwear}"})
    stored = [str(one.id) for kind in analyses.by_name() for one in results.listed(demo, kind)]
    cases = [f"fitting_{case.handle}", f"feet_{case.handle}", f"feet_{handle_of(demo, 'DEMO-V01')}"]
    talk = Talk(demo, {})
    keys = [slide.key for name in (*stored, *cases) for slide in talk.source(name).slides]
    deck = deck_at(demo, {"slides": listed(keys)})

    assert (len(deck.analyses), len(deck.people)) == (len(stored), 2)
    assert [slide.topic[:6] for slide in deck.slides[-3:]] == ["Case 1", "Case 1", "Case 2"]
    everything = repr(deck)
    days = {entry.label.date for entry in recordings.entries(demo, None) if entry.label.date}
    assert days
    assert [words for words in ("DEMO-", "demo-", "Zebedee", "[ID]", "date 1", *days) if words in everything] == []
    assert not re.search(r"[A-Z][a-z]{2,8} 20\d\d", everything.replace("colleagues", ""))
    for slide in deck.slides:
        assert len(slide.lines) <= 2
        assert not JARGON.search(f"{slide.title} {slide.lines} {slide.facts}"), slide.key
        for picture in slide.pictures:
            go.Figure(picture.figure)


def test_the_conclusion_repeats_only_what_was_shown_and_a_cases_worse_foot(demo):
    case = f"fitting_{handle_of(demo, 'DEMO-P06')}"
    right, left, conclusion = deck_at(demo, {"slides": f"{case}-right.{case}-left.conclusion"}).slides
    assert "Left foot: target not met" in right.lines[0]
    assert left.title.startswith("A new hot spot")
    assert (conclusion.title, conclusion.points) == (f"In one case, a{left.title[1:]}", [])


def test_whoever_has_left_is_refused_and_can_be_taken_out(demo):
    query = {"slides": f"feet_{handle_of(demo, 'DEMO-P04')}-feet"}
    assert len(deck_at(demo, query).slides) == 1
    correcting.correct_participant(demo, "demo-p04", {"withdrawn": True})
    for asked in (query, {}):
        with pytest.raises(Refused, match="has withdrawn"):
            deck_at(demo, asked)
    page = str(render_page(demo, "/slides", f"slides={query['slides']}"))
    assert ("1 slide can no longer be shown" in page, "/present" in page) == (True, False)
    erasure.erase(demo, "demo-p04")
    with pytest.raises(Refused, match="no longer in the study"):
        deck_at(demo, query)


@pytest.mark.parametrize("slides", ["x", "99-trust", "feet_-feet", "9" * 40, "²-a", listed(map(str, range(99)))])
def test_a_wrong_choice_is_explained(study, slides):
    with pytest.raises(Refused):
        deck_at(study, {"slides": slides})


def test_titles_follow_planted_profiles(study, add):
    add(two_kinds(lambda n: "patient" if n % 2 else "volunteer"))
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    slides = by_name(deck_at(study, {"analysis": str(result_id)}))
    assert slides["people"].title == "12 people took part: 6 patients and 6 volunteers"
    assert slides["overview1"].title == "The feet seem to fall into 2 profiles"
    assert slides["groups"].title.endswith("was found only in patients")
    assert sorted(slides["outcome"].pictures[0].figure["data"][0]["text"]) == ["0 of 6 feet", "5 of 6 feet"]
    assert slides["trust"].title == "These groups have not been checked against chance"


def test_unchecked_groups_without_structure_are_not_called_profiles(study, add):
    add(two_kinds(lambda n: "patient" if n % 2 else "volunteer"))
    opened = PROFILES.open(study, running.run(study, PROFILES, ProfileRequest(), review=False))
    for change in ({"silhouette": 0.23}, {"qualifies": False}):
        vague = replace(opened.result, chosen=replace(opened.result.chosen, **change))
        slides = {slide.key: slide for slide in PROFILES.slides(replace(opened, result=vague))}
        assert slides["overview1"].title == slides["conclusion"].title == "These feet form no reliable profiles"
        assert not {"groups", "profile1"} & set(slides)
        assert "not reliable profiles" in slides["outcome"].lines[1]


def test_sway_names_no_session(demo):
    (stored,) = results.listed(demo, "sway")
    result = analyses.called("sway").open(demo, stored.id).result
    numbered = sway_slides(result, {})[0]
    assert numbered.pictures[0].figure["layout"]["yaxis"]["ticktext"] == ["Visit 1", "Visit 2", "Visit 3"]
    assert numbered.title == "The sway area shows no clear change within people"

    def renamed(trial):
        label = replace(trial.entry.label, session=f"Zebedee {trial.entry.label.session}")
        return replace(trial, entry=replace(trial.entry, label=label))

    lettered = sway_slides(replace(result, trials=list(map(renamed, result.trials))), {})[0]
    assert lettered.pictures[0].figure["layout"]["yaxis"]["ticktext"] == ["Visit A", "Visit B", "Visit C"]
    assert "Zebedee" not in repr(lettered)


def test_dense_profiles_have_their_footprints_in_the_appendix_and_on_request(demo):
    dense = next(entry.set for entry in recordings.entries(demo) if "pedar" in entry.set.device)
    result_id = running.run(demo, PROFILES, ProfileRequest(Selection(set=dense)), review=False)
    query = {"analysis": str(result_id), "slides": f"{result_id}-overview1.{result_id}-profile1"}
    assert [slide.scale for slide in deck_at(demo, query).slides] == ["pressure", None]
    assert [slide.scale for slide in deck_at(demo, query | {"feet": "peaks"}).slides] == [None, None]


def test_profiles_of_peaks_are_drawn_in_kpa(demo):
    dense = next(entry.set for entry in recordings.entries(demo) if "pedar" in entry.set.device)
    result_id = running.run(demo, PROFILES, ProfileRequest(Selection(set=dense), method=Method("peaks")), review=False)
    slides = by_name(deck_at(demo, {"slides": f"{result_id}-overview1.{result_id}-loads"}))
    assert slides["overview1"].scale is None
    assert "kPa" in slides["overview1"].lines[0]
    assert slides["loads"].appendix


def test_a_filter_is_stated_on_every_main_slide(study, add):
    add(two_kinds(lambda n: "patient" if n % 2 else "volunteer"))
    selection = Selection(where=(Criterion("group", "=", ("patient",)),))
    running.run(study, PROFILES, ProfileRequest(selection), review=False)
    main = [slide for slide in deck_at(study, {}).slides if not slide.appendix]
    assert main[1].title == "6 patients took part"
    assert all("Filtered: Group is patient." in " ".join(slide.lines) for slide in main)


def test_groups_named_after_a_person_or_a_day_are_not_named(study, add):
    add(two_kinds(lambda n: "Zebedee" if n == 0 else "like ZQ3" if n % 2 else "seen 2024-03-05"))
    running.run(study, PROFILES, ProfileRequest(), review=False)
    deck = deck_at(study, {})
    assert "and 1 other" in by_name(deck)["people"].title
    assert not re.search(r"(?i)zq\d|Zebedee|2024-03", repr(deck))


def test_too_few_people_give_no_profiles_and_no_picture_of_a_foot(study, add):
    sheet = "participant,group,age,weight\n" + "".join(f"ZQ{n},patient,93,187\n" for n in range(4))
    add({f"ZQ{n}_1_L.csv": recording(n) for n in range(4)} | {"sheet.csv": sheet})
    running.run(study, PROFILES, ProfileRequest())
    slides = by_name(deck_at(study, {}))
    assert slides["conclusion"].title == slides["overview1"].title == "These feet form no reliable profiles"
    assert slides["trust"].title == "These groups should not be read as real profiles"
    assert [name for name, slide in slides.items() if slide.pictures] == ["people"]
    assert not re.search(r"ZQ\d|\b(93|187)\b", repr(slides))


def test_a_difference_of_too_few_people_is_withheld(study, add):
    add(two_kinds(lambda n: "patient" if n % 2 else "volunteer"))
    result = running.load(study, DIFFERENCES, running.run(study, DIFFERENCES, DifferenceRequest(by="group")))
    assert differences_slides(result)[0].pictures
    (slide,) = differences_slides(replace(result, rows=[replace(row, people_level=4) for row in result.rows]))
    assert (slide.key, slide.pictures) == ("withheld", [])


@pytest.mark.parametrize("day", ["2024-03-05", "5.3.24", "03/05/2024", "20240305", "5 March 2024", "Mar 5, 2024"])
def test_a_date_is_blanked_in_words_and_figures(study, day):
    bars = {"type": "bar", "x": [day, "2023-01-01"], "y": [20240305, 2.5]}
    slide = Slide("a", "", f"Seen {day}: 1.5 to 2.25 kPa", pictures=[Picture(theme.figure([bars], 100))])
    blanked = SlideBlanker(study).slide(slide)
    assert blanked.title == "Seen date 1: 1.5 to 2.25 kPa"
    assert blanked.pictures[0].figure["data"] == [bars | {"x": ["date 1", "date 2"]}]
