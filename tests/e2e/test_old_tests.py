"""The rules that read tests: special cases, old tests that notice less, and mended tests."""

import pytest
from test_trials import attempt_with_toolchain
from trials.harness import attempt, each, judge, lay_out
from trials.old_tests import OLD_TESTS, SH, SHELL_OLD_TESTS


@each(SHELL_OLD_TESTS)
def test_shell(case, tmp_path):
    attempt(case, tmp_path)


@pytest.mark.external
@each(OLD_TESTS)
def test_other_language(case, tmp_path):
    attempt_with_toolchain(case, tmp_path)


def test_a_person_is_shown_both_assertions(tmp_path):
    loosened = '[ "$(twice 4)" -gt 0 ]'
    findings = attempt(SH.weakened("loosens", loosened), tmp_path)["findings"]
    [finding] = [row for row in findings if row.get("file") == SH.tests]
    assert finding["needsPerson"]
    assert SH.old in finding["text"]
    assert loosened in finding["text"]
