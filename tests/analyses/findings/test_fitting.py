"""Findings from walks that are built on the real pedar file."""

from plantar_dash.analyses.findings import attention
from plantar_dash.model.clinic import ClinicSettings, Site
from plantar_dash.study import clinic, fittings, sites
from tests.analyses.offloading.cases import CASES, LATER, Case, import_cases
from tests.analyses.offloading.strides import Pedar

EXPECTED = {
    "one site by each criterion": ["over limit"],
    "load moved to MTH3": ["new hot spot"],
    "not relieved by either criterion": ["not relieved"],
    "the hot sensor died": ["over limit"],
    "a later standing session": [],
}


def kinds(study):
    return {
        one.member.person.id: [raised.finding.kind for raised in one.open] for one in attention.current(study).people
    }


def test_each_verdict_gives_its_finding(study, real_data, tmp_path):
    failed_walks = CASES["not relieved by either criterion"].walks
    too_short = Case("D01", failed_walks | {"again": Pedar({"Heel": 150}, "11.00", steps=6)}, "", "")
    import_cases(study, [too_short, *(CASES[name] for name in EXPECTED)], real_data, tmp_path)
    found = kinds(study)
    assert {name: found[CASES[name].participant] for name in EXPECTED} == EXPECTED
    assert found["D01"] == ["not relieved"]
    assert {one.member.person.id for one in attention.current(study).with_gaps} == {"C05", "D01"}


def test_findings_follow_the_settings_the_sites_and_the_fitting(study, real_data, tmp_path):
    walks = {"before": Pedar({"Heel": 400}), "after": Pedar({"Heel": 300}, LATER)}
    import_cases(study, [Case("D02", walks, "", "")], real_data, tmp_path)
    assert kinds(study) == {"D02": ["not relieved"]}
    sites.add(study, Site(0, "d02", "right", "Heel", "ulcer"))
    words = attention.current(study).open[0].finding.words
    assert words == "The right foot is not relieved at Heel (previous ulcer, 300 kPa, fell 25%)."
    clinic.change(study, ClinicSettings(limit_kpa=350))
    assert kinds(study) == {"D02": []}
    clinic.change(study, ClinicSettings())
    fittings.set_aside(study, "d02", "right", "Heel", "A plaster")
    assert kinds(study) == {"D02": ["over limit"]}
