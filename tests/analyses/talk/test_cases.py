from plantar_dash.analyses.talk.cases import likely_fittings
from plantar_dash.pipeline.roster import roster
from tests.analyses.findings.people import walk_file


def test_a_named_fitting_comes_ahead_of_routine_visits(study, add):
    sessions = {"P1": ["2025-03-01", "2025-06-01"], "P2": ["1_before", "1_after"], "P3": ["2025-03-01"]}
    for name, own in sessions.items():
        for session in own:
            add(walk_file(name, session))
    assert [member.person.id for member in likely_fittings(roster(study))] == ["P2", "P1"]
