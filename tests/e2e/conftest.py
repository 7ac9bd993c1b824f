import pytest
from support.github import GitHub
from support.project import Project


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked external")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("external")])
        items[:] = [item for item in items if not item.get_closest_marker("external")]


@pytest.fixture
def project(tmp_path):
    """The default project, with local issue 1."""
    made = Project(tmp_path)
    made.add_issue(1)
    return made


@pytest.fixture
def github(project):
    """A fake GitHub that `project` uses, with the default issue 1."""
    (project.path / ".sequant/issues/1.md").unlink()
    with GitHub(project) as hub:
        hub.add_issue(1)
        yield hub.connect()
