import os

import pytest
from support.github import GitHub
from support.project import Project
from support.sandbox import break_bubblewrap, confine


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the external and long tests")
    parser.addoption("--every", type=int, default=1, metavar="N", help="run only each Nth test")


def left_out(config):
    """The markers whose tests are not to run."""
    markers = [] if config.getoption("--all") else ["external", "long"]
    return markers if os.environ.get("SEQUANT_SLOW_STACKS") else [*markers, "slow_stack"]


def pytest_collection_modifyitems(config, items):
    wanted = [item for item in items if not any(map(item.get_closest_marker, left_out(config)))]
    wanted = wanted[:: config.getoption("--every")]
    config.hook.pytest_deselected(items=list(set(items) - set(wanted)))
    items[:] = wanted


@pytest.fixture
def project(tmp_path):
    """The default project, with local issue 1."""
    made = Project(tmp_path)
    made.add_issue(1)
    return made


@pytest.fixture
def confined(project):
    return confine(project)


@pytest.fixture(params=["bubblewrap", "landlock"])
def either(confined, request):
    """`confined`, by each mechanism that Linux has."""
    if request.param == "landlock":
        break_bubblewrap(confined)
    confined.mechanism = request.param
    return confined


@pytest.fixture
def github(project):
    """A fake GitHub that `project` uses, with the default issue 1."""
    (project.path / ".sequant/issues/1.md").unlink()
    with GitHub(project) as hub:
        hub.add_issue(1)
        yield hub.connect()
