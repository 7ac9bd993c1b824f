import pytest
from support.github import GitHub
from support.project import Project


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the external and long tests")


def needs_all(item):
    return item.get_closest_marker("external") or item.get_closest_marker("long")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if needs_all(item)])
        items[:] = [item for item in items if not needs_all(item)]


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
