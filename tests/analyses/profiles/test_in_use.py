from dataclasses import replace

import pytest

from plantar_dash.analyses.person import listing, views, visits
from plantar_dash.analyses.profiles import finding, in_use
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.finding import KIND, NONE_RELIABLE, ProfileRequest
from plantar_dash.analyses.profiles.method.neighbours import Neighbours
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.method.trust import Trust
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import running
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import reference_sets, references, results
from plantar_dash.study.store import Study
from plantar_dash.ui import companion
from plantar_dash.web.app import render_page
from tests.builders import recording


def run(study, k):
    return running.run(study, PROFILES, ProfileRequest(method=Method(k=k)), review=False)


def used(study):
    return [(one.name, one.version, one.result) for one in references.in_use(study, KIND)]


@pytest.fixture
def runs(study, add):
    add({f"P{n}_1_L.csv": recording(n) for n in range(6)})
    return [run(study, k) for k in (2, 3, 4)]


def test_profiles_that_were_found_unreliable_are_not_offered_for_use(study, runs):
    for result_id in runs:
        assert "Choose the profiles to use" in str(render_page(study, "/", ""))
        study.write("UPDATE results SET summary = ? WHERE id = ?", f"{NONE_RELIABLE} in 6 feet", result_id)
    page = str(render_page(study, "/", ""))
    assert "Choose the profiles to use" not in page
    assert "No reliable profiles were found" in page
    assert f"/profiles/trust?analysis={runs[-1]}" in page


def test_running_naming_and_renaming_put_nothing_in_use(study, runs):
    references.rename(study, runs[0], "Old")
    assert used(study) == []
    for path in ("/", "/participants", "/participants/person", "/participants/person/follow-up"):
        page = str(render_page(study, path, f"person={roster(study)[0].handle}"))
        assert "No profiles are in use" in page
        assert "Choose the profiles to use" in page

    references.use(study, runs[1])
    assert used(study) == [(f"Analysis {runs[1]}", 1, runs[1])]
    references.rename(study, runs[1], "Clinic")
    references.rename(study, runs[0], "Older")
    for result_id, name in ((runs[0], "Clinic"), (runs[1], "")):
        with pytest.raises(Refused, match="in use for participants"):
            references.rename(study, result_id, name)
    assert used(study) == [("Clinic", 1, runs[1])]
    assert study.rows("SELECT words FROM audit WHERE words LIKE 'Put %'") == [
        (f"Put analysis {runs[1]} in use for participants",)
    ]


def test_the_mark_follows_a_name_and_rebuilding_another_leaves_it(study, runs):
    running.save(study, PROFILES, runs[0], "Trial")
    running.save(study, PROFILES, runs[1], "Clinic")
    references.save(study, runs[2], "Clinic")
    running.rebuild(study, PROFILES, "Trial")
    assert used(study) == [("Clinic", 2, runs[2])]
    search = f"person={roster(study)[0].handle}&analysis="
    assert "not the profiles in use" in str(render_page(study, "/participants/person", f"{search}{runs[0]}"))
    assert "not the profiles in use" not in str(render_page(study, "/participants/person", search))


def test_an_older_study_keeps_what_it_used(study, runs):
    reference_sets.mark_in_older_study(study.db)
    assert used(study) == [(f"Analysis {runs[2]}", 1, runs[2])]
    references.unsave(study, runs[2])
    references.save(study, runs[1], "First")
    references.save(study, runs[0], "Second")
    reference_sets.mark_in_older_study(study.db)
    assert used(study) == [("Second", 1, runs[0])]


def test_saved_analyses_select_a_shared_cohort_once(study, runs, monkeypatch):
    calls = []
    select = finding.select
    monkeypatch.setattr(finding, "select", lambda *arguments: calls.append(1) or select(*arguments))
    assert "Use for participants" in str(render_page(study, "/clustering/saved", ""))
    assert len(calls) == 1


def test_the_list_places_everybody_as_their_own_page_does(demo, tmp_path, command, monkeypatch):
    command("demo", tmp_path / "new", "--patients", 3, "--volunteers", 0, "--seed", 3)
    import_files(demo, [(path.name.replace("DEMO-", "NEW"), path) for path in (tmp_path / "new").glob("DEMO-P*.csv")])
    run(demo, 10)
    command("profiles", "--study", demo.folder, "--signal", "temperature", "--save", "Warmth")
    assert [name for name, _, _ in used(demo)] == ["Demo profiles"]
    members = [member for member in roster(demo) if member.key.startswith(("new", "demo-p0"))]

    listed = listing.list_profiles(demo, members).by_foot
    own_pages = {}
    for member in members:
        visit = visits.main_visit(visits.visits(member), in_use.sets_with_profiles(demo))
        (view,) = views.view_visits(demo, [visit])
        names = {cluster.number: f"{cluster.number} {cluster.name}" for cluster in view.reference.clusters}
        for foot in view.feet:
            own_pages[member.key, foot.side] = names.get(foot.placement.cluster, "Unlike any profile")
    assert listed == own_pages
    assert ("newp01", "left") in listed

    demo.write("DELETE FROM features")
    monkeypatch.setattr(listing, "MOST_MEASURED_AT_ONCE", 2)
    assert listing.list_profiles(demo, members).by_foot == listed  # The server remembers whom it has placed.
    after_restart = Study(demo.folder)
    assert list(listing.list_profiles(after_restart, members).waiting.values()) == [4]
    after_restart.close()


def test_a_model_is_never_the_latest_run(demo):
    model, _ = companion.chosen_model(demo, {}, "gait")
    assert references.is_in_use(demo, model.id)
    references.unsave(demo, model.id)
    assert results.listed(demo, "gait")
    assert companion.chosen_model(demo, {}, "gait") == (None, None)


def test_words_follow_the_verdict_and_the_better_k(demo):
    result = running.load(demo, PROFILES, references.in_use(demo, KIND)[0].result)
    assert "found only in patients" in sentences.patients_only(result)
    by_chance = replace(result.review, trust=replace(result.trust, null_silhouettes=[]))
    assert sentences.patients_only(replace(result, review=by_chance)) is None

    close = Trust(True, 0.6, [], {}, [Neighbours(1, 2, silhouette=0.4, gap=1, gap_by_chance=2)])
    assert "4 clusters fit better" in sentences.not_apart(running.load(demo, PROFILES, run(demo, 2)), close)
    assert "cut in two" in sentences.not_apart(running.load(demo, PROFILES, run(demo, 6)), close)
