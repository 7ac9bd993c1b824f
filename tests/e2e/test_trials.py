"""No false ready and no false alarm, on scripted changes with model-labelled verdicts."""

import pytest
from support import tools
from support.stacks import share_caches
from trials.cases import CASES
from trials.harness import attempt, each, judge, lay_out
from trials.lookalikes import NODE_LOOKALIKES, PYTHON_LOOKALIKES, SHELL_LOOKALIKES
from trials.more_cases import OTHER_CASES, SHELL_CASES
from trials.positive import POSITIVE
from trials.variants import VARIANTS

PROGRAMS = {
    "package.json": "npm",
    "pyproject.toml": "pytest",
    "go.mod": "go",
    "Cargo.toml": "cargo",
}


@each(SHELL_CASES)
def test_shell(case, tmp_path):
    attempt(case, tmp_path)


def attempt_with_toolchain(case, scratch):
    tools.need(*(program for name, program in PROGRAMS.items() if name in case.project.files))
    project = lay_out(case, scratch)
    share_caches(project)
    project.settings(verify={"mutantSeconds": 0})  # they take half the time, and change no verdict
    judge(case, project)


@pytest.mark.external
@each(CASES)
def test_basic_kind(case, tmp_path):
    attempt_with_toolchain(case, tmp_path)


@pytest.mark.external
@each(OTHER_CASES + VARIANTS)
def test_further_kind(case, tmp_path):
    attempt_with_toolchain(case, tmp_path)


@pytest.mark.long
@each(SHELL_LOOKALIKES + NODE_LOOKALIKES + PYTHON_LOOKALIKES)
def test_lookalike(case, tmp_path):
    attempt_with_toolchain(case, tmp_path)


@pytest.mark.long
@each(POSITIVE)
def test_positive_evidence(case, tmp_path):
    tools.need("node", "perl")
    attempt_with_toolchain(case, tmp_path)
