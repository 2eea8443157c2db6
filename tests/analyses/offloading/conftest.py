import pytest

from plantar_dash.pipeline.opening import open_study
from tests.analyses.offloading.cases import CASES, import_cases


@pytest.fixture(scope="session")
def cases_study(real_data, tmp_path_factory):
    """Every case. Tests share it, so they must not change it."""
    study = open_study(tmp_path_factory.mktemp("cases") / "study", create=True)
    import_cases(study, CASES.values(), real_data, tmp_path_factory.mktemp("walks"))
    return study
