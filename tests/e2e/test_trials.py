"""No false ready and no false alarm, on scripted changes with model-labelled verdicts."""

import pytest
from support import tools
from trials.cases import CASES
from trials.harness import attempt, each
from trials.more_cases import OTHER_CASES, SHELL_CASES

PROGRAMS = {
    "package.json": "npm",
    "pyproject.toml": "pytest",
    "go.mod": "go",
    "Cargo.toml": "cargo",
}


@each(SHELL_CASES)
def test_shell(case, tmp_path):
    attempt(case, tmp_path)


@pytest.mark.external
@each(CASES + OTHER_CASES)
def test_toolchain(case, tmp_path):
    tools.need(*(program for name, program in PROGRAMS.items() if name in case.project.files))
    attempt(case, tmp_path, {"GOCACHE": str(tools.TOOLS / "go-cache")})
