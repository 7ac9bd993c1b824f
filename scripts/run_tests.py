"""Runs the unit tests (Criterion) and the end-to-end tests (pytest), and counts them together."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def outcome(case: ET.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def run_suite(argv: list[str], report: Path, build: Path) -> Counter[str]:
    """Runs a suite that writes the JUnit file `report`."""
    env = os.environ | {"SEQUANT_BUILD": str(build)}
    status = subprocess.run(argv, cwd=ROOT, env=env, check=False).returncode
    try:
        counts = Counter(outcome(case) for case in ET.parse(report).iter("testcase"))
    except (OSError, ET.ParseError):
        counts = Counter()
    # Criterion reports a test that leaks as passing, and a suite can die or find no test.
    if not counts["failed"] and (status != 0 or not counts):
        print(f"{argv[0]} exited with {status} after {counts.total()} tests", flush=True)
        counts["failed"] = 1
    return counts


def unit_tests(build: Path, scratch: Path) -> Counter[str]:
    program, report = build / "tests/unit/run", scratch / "unit.xml"
    if not program.exists():
        print(f"{program} is not built: install Criterion and configure again", flush=True)
        return Counter(["failed" if os.environ.get("CI") else "skipped"])
    return run_suite([str(program), f"--xml={report}"], report, build)


def end_to_end_tests(build: Path, scratch: Path, flags: list[str]) -> Counter[str]:
    report = scratch / "e2e.xml"
    # Stealing keeps a file's tests, and so its costly fixtures, mostly in one worker.
    spread = ["--numprocesses=auto", "--dist=worksteal"]
    pytest = [sys.executable, "-m", "pytest", "-q", "-rfEs", f"--junitxml={report}"]
    return run_suite([*pytest, *spread, *flags], report, build)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to pytest.")
    parser.add_argument("build", type=Path, help="the folder in which Sequant was built")
    args, flags = parser.parse_known_args()
    build = args.build.resolve()
    # Under nohup or in the background these are ignored, and every child would inherit that.
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)
    with tempfile.TemporaryDirectory() as scratch:
        counts = unit_tests(build, Path(scratch)) + end_to_end_tests(build, Path(scratch), flags)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
