"""Makes unittest write one line of JSON for each test, and tox and nox pass our variables on.
Python loads this file as it starts."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False  # Importing typing would slow every start of Python.
if TYPE_CHECKING:
    from typing import Any, TextIO

HERE = os.path.dirname(os.path.abspath(__file__))
OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
    "addSubTest": None,
}


def describe(test: Any) -> dict[str, Any]:
    """The name and file of a test, or of the error that stands for those that did not run."""
    if type(test).__name__ == "_FailedTest":
        module = test._testMethodName
        return {"name": module, "suite": module, "broken": True}
    if type(test).__name__ == "_ErrorHolder":
        owner = test.id().partition("(")[2].rstrip(")")
        module = owner if owner in sys.modules else owner.rpartition(".")[0]
        return {"name": test.id(), "suite": module, "broken": True}
    module = type(test).__module__
    if module == "doctest":
        return {"name": test.id()}
    name = test.id()[len(module) + 1 :] if test.id().startswith(module + ".") else test.id()
    row = {"name": name.replace(".", " > ", 1), "suite": module}
    file = getattr(sys.modules.get(module), "__file__", None)
    return dict(row, file=os.path.abspath(file)) if file else row


def listen(result: Any, out: TextIO) -> Any:
    import json

    failed: set[str] = set()

    def wrap(method: Any, status: str | None) -> Any:
        def note(test: Any, *details: Any) -> Any:
            error = details[-1] if details and isinstance(details[-1], tuple) else None
            test_case = getattr(test, "test_case", test)
            if (status or error) and test_case.id() not in failed:
                row = dict(describe(test_case), status=status or "failed")
                if row["status"] == "failed":
                    failed.add(test_case.id())
                if error:
                    row["message"] = result._exc_info_to_string(error, test)[-6000:]
                elif status == "skipped":
                    row["message"] = str(details[0])
                out.write(json.dumps(row) + "\n")
            return method(test, *details)

        return note

    for name, status in OUTCOMES.items():
        setattr(result, name, wrap(getattr(result, name), status))
    return result


def patch(runner: Any) -> None:
    run = runner.run

    def run_and_report(self: Any, test: Any) -> Any:
        # Only the outermost run counts: the tests may start runners of their own.
        runner.run = run
        if "_pytest" in sys.modules:
            return run(self, test)
        paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        os.environ["PYTHONPATH"] = os.pathsep.join(path for path in paths if path != HERE)
        report = os.path.join(HERE, "..", "reports", f"{os.getpid()}.unittest")
        with open(report, "a", buffering=1) as out:
            make = self._makeResult
            self._makeResult = lambda: listen(make(), out)
            self.failfast = False
            return run(self, test)

    runner.run = run_and_report


def watch_sessions() -> None:
    from importlib.util import module_from_spec

    spec: Any = PathFinder.find_spec("sequant_sessions", [HERE])
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.watch()


class Finder:
    """Waits for unittest, tox or nox to be imported, since most programs never do."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> Any:
        # The tests of a project may import tox themselves, as those of its plugins do.
        if name in ("tox", "nox") and not {"_pytest", "unittest"} & set(sys.modules):
            watch_sessions()
        spec: Any = PathFinder.find_spec(name, path) if name == "unittest.runner" else None
        if spec:
            load = spec.loader.exec_module

            def load_and_patch(module: Any) -> None:
                load(module)
                patch(module.TextTestRunner)

            spec.loader.exec_module = load_and_patch
        return spec


sys.meta_path.insert(0, Finder)
sys.path[:] = [path for path in sys.path if path != HERE]
hidden = PathFinder.find_spec("sitecustomize")
if hidden and hidden.loader:
    from importlib.util import module_from_spec

    hidden.loader.exec_module(module_from_spec(hidden))
