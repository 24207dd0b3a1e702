import os
from pathlib import Path

import pytest
from hypothesis import settings
from support import Project

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_work(tmp_path_factory):
    """One stage cache for every test and worker, so that nothing is compiled twice."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "work"


@pytest.fixture
def project(tmp_path, shared_work, monkeypatch):
    """An empty folder, with a database of its own, as the current one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ATHENA_WORK", str(shared_work))
    for variable in ("ATHENA_DB", "ATHENA_PATH"):
        monkeypatch.delenv(variable, raising=False)
    return Project(tmp_path)


@pytest.fixture
def cold_project(project, monkeypatch):
    """The same, with an empty cache."""
    monkeypatch.setenv("ATHENA_WORK", str(project.folder / "work"))
    return project


@pytest.fixture
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the outside test files in ../shared")
    return folder
