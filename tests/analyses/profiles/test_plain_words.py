"""A first screen speaks without the methods' names, and they stay within reach."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.documents.comparisons import methods_finding
from plantar_dash.model.flow import FlowRow, Headcount
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import LeftOut
from plantar_dash.pipeline.flow import ANALYSED, IN_STUDY
from plantar_dash.present.flow import flow_table
from plantar_dash.ui.results import left_out_notice
from tests.analyses.profiles.test_loads import planted, run  # noqa: F401

JARGON = re.compile(r"silhouette|jaccard|distance|rpp|medoid|resample|structure", re.IGNORECASE)


@pytest.fixture
def result(study, planted):  # noqa: F811
    return running.load(study, PROFILES, run(study, "peaks"))


def test_every_verdict_is_plain_and_its_summary_agrees(result):
    def with_trust(**changes):
        return replace(result, review=replace(result.review, trust=replace(result.trust, **changes)))

    unstable = with_trust(stability=dict.fromkeys(result.trust.stability, 0.6))
    unqualified = with_trust(qualifies=False)
    for one in (result, unstable, unqualified, replace(result, review=None)):
        assert not JARGON.search(sentences.verdict(one))
        assert f"Silhouette {result.chosen.silhouette:.2f}" in sentences.evidence(one)
    assert "often loses profile 1, profile 2 and profile 3" in sentences.verdict(unstable)
    assert PROFILES.summary(unstable) == "3 profiles in 18 feet; tentative"
    assert PROFILES.summary(unqualified) == "No reliable profiles in 18 feet"

    left_out = [LeftOut(foot.entry, f"Reason {number}.") for number, foot in enumerate(result.feet[:14])]
    line, details = left_out_notice(left_out, {"2 feet of another kind": "They are walks."}).children
    assert line.children == "Left out: 14 recordings and 2 feet of another kind"
    assert [part.children for part in details.children[-2:]] == ["And 2 other reasons.", "They are walks."]


def test_the_flow_says_why_usable_recordings_were_not_analysed(study):
    everyone = FlowRow(IN_STUDY, Headcount(3, 6, 6))
    assert flow_table(study, [everyone, replace(everyone, step=ANALYSED)]).rows[-1][0] == "Analysed"
    fewer = FlowRow(ANALYSED, Headcount(3, 5, 5))
    assert "the others held nothing" in flow_table(study, [everyone, fewer]).rows[-1][0]


@pytest.mark.parametrize(
    ("runs", "finding"),
    [
        ([(9, True), (4, True), (4, True), (4, False)], "2 of the 4 methods split these feet into 4 groups."),
        ([(9, True), (4, True)], "The methods do not agree on how many groups these feet form."),
        ([(2, False)], "No method finds two profiles that hold most of the feet."),
    ],
)
def test_the_methods_finding_is_what_most_usable_runs_agree_on(runs, finding):
    rows = [SimpleNamespace(best=SimpleNamespace(clusters=clusters, qualifies=usable)) for clusters, usable in runs]
    assert methods_finding(SimpleNamespace(rows=rows)) == finding
