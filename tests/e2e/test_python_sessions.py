"""pytest behind the real tox and nox."""

import os
import subprocess

import pytest
from support import tools
from support.project import write_files
from support.stacks import BYTECODE, PROJECT, PYTEST, SETUPTOOLS, Stack, only, python
from test_stacks import COUNTS, SHARE, SPLITS, TOTAL, trial
from trials.model import READY

pytestmark = pytest.mark.external
TOX = "[testenv]\ndeps =\n    pytest==8.3.5\n    six\ncommands = pytest {posargs}\n"
NOX = """\
import nox


@nox.session
def tests(session):
    session.install("pytest==8.3.5", "six", ".")
    session.run("pytest", *session.posargs, include_outer_env=False)
"""
FILES = {
    "pyproject.toml": f"{PROJECT}\n{SETUPTOOLS}",
    "tests/conftest.py": "import six\n",
    ".gitignore": BYTECODE[".gitignore"] + ".tox\n.nox\nbuild\n*.egg-info\n",
}
CHOSEN = PYTEST.removeprefix("pytest ")


def runner(name):
    return tools.pip("tox==4.30.3", "nox==2025.5.1") / "bin" / name


def behind(name, check, files):
    render = python("src/cart/__init__.py")
    return Stack(
        name, render, f"{check} -- {CHOSEN}", FILES | files, install=lambda: [only(runner(name))]
    )


@pytest.mark.slow_stack
@pytest.mark.parametrize(
    "stack",
    [behind("tox", "tox -e py", {"tox.ini": TOX}), behind("nox", "nox", {"noxfile.py": NOX})],
    ids=["tox", "nox"],
)
def test_a_check_through_a_session_proves_with_no_setting(stack, tmp_path):
    evidence = trial(
        stack,
        tmp_path,
        (TOTAL, {"cart": [COUNTS]}),
        (TOTAL | SHARE, {"cart": [COUNTS], "codes": [SPLITS]}),
        ["splits"],
        shares=True,
        expect=[READY],
        statuses={"AC-1": "proven"},
    )
    assert not evidence["details"]["verify"]["suite"]["exitCodeOnly"]


def test_a_copy_that_tox_keeps_does_not_answer_for_the_tree(tmp_path):
    """The environment is made by hand, as tox would leave it after another tree."""
    show = "import os, cart; print('got', cart.n, os.getenv('SEQUANT_FAULT')); import gone"
    write_files(
        tmp_path,
        {
            "pyproject.toml": PROJECT,
            "tox.ini": f'[testenv]\nskip_install = true\ncommands = python -c "{show}"\n',
            "lib/cart/__init__.py": "n = 'new'\n",
        },
    )
    env = os.environ | {"VIRTUALENV_NO_SEED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    env.pop("CI", None)  # there tox asks pip for a list, and this environment has no pip
    subprocess.run([runner("tox"), "--notest"], cwd=tmp_path, env=env, check=True)
    (packages,) = tmp_path.glob(".tox/py/lib/*/site-packages")
    write_files(
        packages,
        {
            "cart/__init__.py": "n = 'old'\n",
            "gone.py": "",
            "cart-1.dist-info/RECORD": "cart/__init__.py,,\ngone.py,,\n",
            "cart-1.dist-info/direct_url.json": f'{{"url": "file://{tmp_path}/.tox/cart.tar.gz"}}',
        },
    )
    env |= {"PYTHONPATH": str(tools.ROOT / "plugins/stacks/python"), "SEQUANT_FAULT": "7"}
    done = subprocess.run([runner("tox")], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert "got new 7" in done.stdout
    assert "No module named 'gone'" in done.stderr
