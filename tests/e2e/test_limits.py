"""Holds the program to docs/reference/limits.md: each figure is tried from both sides."""

import json
import re

import pytest
from support.capped import cap
from support.tools import ROOT
from support.turns import review

UNITS = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20}
ROW = re.compile(r"^\| ([^|]+) \| ([\d,]+) ?([KM]iB)? \|", re.M)
PAGE = (ROOT / "docs/reference/limits.md").read_text().split("## Output of any length")[0]
LIMITS = {name: int(n.replace(",", "")) * UNITS[unit] for name, n, unit in ROW.findall(PAGE)}
AC = "## Acceptance criteria\n"
PROBES = {}


def probe(row, message, long=False):
    """Registers a function that gives the program an input of size n, and returns its output."""

    def register(function):
        PROBES[row] = function, message, long
        return function

    return register


def read_issue(project, body):
    return project.sequant("issue", "-", stdin=body, code=None).output


for row, message, make in [
    ("An issue's text", "larger than 2 MiB; move", lambda n: "```\n" + "x" * (n - 4)),
    ("Nesting of its lists and quotes", "more than 100 deep; flatten", lambda n: "> " * n + "x"),
    (
        "Its lines outside fenced code",
        "more than 100000 lines; put",
        lambda n: "- x\n" + "\n" * (n - 1),
    ),
    ("Its square brackets outside fenced code", "100000 square brackets; put", lambda n: "[" * n),
    ("Its images", "more than 2000 images; put", lambda n: "![[]()" * n),
    ("Its table cells", "20000 table cells; put", lambda n: "a\n|-\n" + "x\n" * (n - 2)),
]:
    probe(row, message)(lambda project, n, make=make: read_issue(project, make(n)))


@probe("Its criteria, in a run", "more than 1000 criteria; split it")
def criteria(project, n):
    project.add_issue(1, body=AC + "- x\n" * n)
    return project.sequant("plan", 1, code=None).output


@probe("Its dependencies, in a run", "more than 1000 dependencies; split it")
def dependencies(project, n):
    project.add_issue(1, extra="Depends on " + ", ".join(f"#{i + 2}" for i in range(n)))
    return project.sequant("plan", 1, code=None).output


@probe("A local issue's title or labels line", "longer than 16 KiB; shorten it")
def title(project, n):
    project.add_issue(1, title="x" * n)
    return project.sequant("issue", 1, code=None).output


for row, command, message in [
    ("Issues in one run", "plan", "at most 1000 issues; split them"),
    ("Issues in one `merge`", "merge", "at most 1000 issues are judged together; name fewer"),
    ("Issues in one `assess`", "assess", "more than 200 issues; name some"),
]:
    probe(row, message, long=command == "merge")(
        lambda project, n, name=command: project.sequant(name, *range(2, n + 2), code=None).output
    )


def with_settings(project, text):
    project.write({".sequant/settings.json": text})
    return project.sequant("plan", 1, code=None).output


@probe("The settings file", "larger than 1 MiB; make it smaller")
def settings(project, n):
    return with_settings(project, "{}".ljust(n))


@probe("Nesting of any JSON", "nested more than 128 deep")
def nesting(project, n):
    return with_settings(project, '{"a":' + "[" * (n - 1) + "]" * (n - 1) + "}")


def plan_only(project):
    return project.run(1, "--phases", "spec", "--force", code=None).output


@probe("`.mcp.json` and the agents' settings files", "larger than 4 MiB; make it smaller")
def servers(project, n):
    project.write({".mcp.json": "{}".ljust(n)})
    return plan_only(project)


@probe("A prompt file, such as `AGENTS.md`", "longer than 64 KB, so the agent gets only its ends")
def prompt(project, n):
    project.write({".sequant/prompts/spec.md": "x" * n})
    return plan_only(project)


@probe("A line of an agent's output", "a line of more than 16 MiB", long=True)
def line(project, n):
    project.script(spec={"shell": f"head -c {n} /dev/zero | tr '\\0' x; echo"})
    return plan_only(project)


@probe("An agent's answer", "in its last 1 MiB; keep it shorter", long=True)
def answer(project, n):
    project.script(spec={"text": '{"plan": "p", "criteria": []}'.ljust(n - 1)})
    return plan_only(project)


@probe("Items in one list of an answer", "more than 5000 items; keep those", long=True)
def items(project, n):
    project.script(spec={"answer": {"files": [f"f{i}" for i in range(n)]}})
    return plan_only(project)


def run_suite(project, command):
    """Only the first tree's run has to be large."""
    once = project.scratch / "once"
    once.unlink(missing_ok=True)
    test = f"[ -e {once} ] && exec sh run-tests.sh; touch {once}; {command}"
    project.settings(commands={"test": test})
    return project.run(1, "--phases", "exec,verify", "--force", "--no-pr", code=None).output


@probe("Tests in one run of a command", "more than 200000 tests, and the rest", long=True)
def many_tests(project, n):
    return run_suite(cap(project, 1536, 60), f"seq {n} | sed 's/^/ok /'")


@probe("A test report in XML or JSON", "more than 128 MiB in one file", long=True)
def large_report(project, n):
    """One tag that does not end is what costs an XML parser most."""
    spaces = f"head -c {n - len('<testsuite><a')} /dev/zero | tr '\\0' ' '"
    return run_suite(project, f"(printf '<testsuite><a'; {spaces}) > out.xml")


@probe("Nesting of a report in XML", "more than 1000 levels of XML", long=True)
def deep_report(project, n):
    return run_suite(project, f"echo '<testsuite>{'<a>' * (n - 1)}' > out.xml")


def hook(project, stdin):
    return project.sequant("hook", stdin=stdin, code=None).output


def script(project, command):
    return hook(project, json.dumps({"tool_name": "Bash", "tool_input": {"command": command}}))


@probe("Objects in any JSON text", "more than 500000 objects", long=True)
def objects(project, n):
    return hook(project, "[" + "{}," * (n - 1) + "{}]")


@probe("Values in any JSON text", "more than 4000000 values", long=True)
def values(project, n):
    return hook(project, "[" + "1," * (n - 2) + "1]")


@probe("A hook's event", "larger than 64 MiB. Send less", long=True)
def event(project, n):
    return hook(project, '{"tool_name": "Other"}'.ljust(n))


for row, message, make in [
    ("A script that the hook judges", "limits are 1 MiB,", lambda n: "#" * n),
    ("Its commands", " 20000 commands,", lambda n: "ls;" * n),
    ("Its words", " 100000 words ", lambda n: "ls " * n),
    ("Its nesting", " 64 levels. Split it up.", lambda n: "(" * n + "ls"),
]:
    probe(row, message)(lambda project, n, make=make: script(project, make(n)))


def mcp(project, text):
    """Sends it in a session that takes batches, which must outlast it."""
    opening = {"method": "initialize", "params": {"protocolVersion": "2025-03-26"}}
    lines = [ping(0) | opening, text, ping("last")]
    stdin = "".join((x if isinstance(x, str) else json.dumps(x)) + "\n" for x in lines)
    output = project.sequant("serve", stdin=stdin).stdout
    assert json.loads(output.splitlines()[-1]) == {"jsonrpc": "2.0", "id": "last", "result": {}}
    return output


def ping(number):
    return {"jsonrpc": "2.0", "id": number, "method": "ping"}


@probe("An MCP message", "larger than 4 MiB; send a smaller one")
def mcp_message(project, n):
    return mcp(project, json.dumps(ping(1)).ljust(n))


@probe("Messages in an MCP batch", "more than 1000 messages; split it")
def mcp_batch(project, n):
    return mcp(project, [ping(i + 1) for i in range(n)])


@probe("A forge's reply", "larger than 32 MiB; is this", long=True)
def reply(project, n):
    project.github.fail("GET", "/issues/1", 200, b'{"number": 1}'.ljust(n))
    return project.sequant("issue", 1, code=None).output


@probe("Pages of a forge's list", "more than 200 pages or 256 MiB; narrow it", long=True)
def pages(project, n):
    hub = project.github
    hub.fail("GET", "/issues", 200, [], {"Link": f'<{hub.url}/issues>; rel="next"'}, times=n - 1)
    hub.fail("GET", "/issues", 200, [])
    return project.sequant("plan", "--label", "x", code=None).output


def reviewed(project, numbers):
    """Runs the issue with a reviewer who hands in one failing test for each number."""
    test = ". ./lib/feature1.sh\n[ $(feature1) = 2 ] # %d\n"
    examples = [
        {
            "criterion": "AC-1",
            "why": "Two.",
            "command": f"sh tests/t{n}_test.sh",
            "files": {f"tests/t{n}_test.sh": test % n},
        }
        for n in numbers
    ]
    project.script(qa=review(counterexamples=examples))
    project.run(1, "--phases", "exec,verify,qa", "--force", code=None)
    return json.dumps(project.evidence()["findings"])


@probe("Counterexamples in one review", "too many to run", long=True)
def counterexamples(project, n):
    project.add_issue(1)
    return reviewed(project, range(n * 10, n * 11))


def marks(row):
    return [pytest.mark.long] if row in PROBES and PROBES[row][2] else []


@pytest.mark.parametrize("row", [pytest.param(row, marks=marks(row)) for row in LIMITS | PROBES])
def test_a_limit_is_where_the_manual_says(project, request, row):
    function, message, _ = PROBES[row]
    if "forge" in row:
        project.github = request.getfixturevalue("github")
    within = function(cap(project), LIMITS[row])
    assert message not in within and "out of memory" not in within and "ended by" not in within
    assert message in function(project, LIMITS[row] + 1)


def test_a_range_of_issues_is_refused(project):
    for command in ("run", "merge"):
        assert (
            "ranges are not read" in cap(project).sequant(command, "1-99999999", code=None).stderr
        )


# ---- Below the limits, nothing takes quadratic time. Each of these once took minutes. ----

HIDING = "<div> x\n```\n\n"  # looks like the start of a fenced block, and is none


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("a <?" * 100_000, "AC-1  x"),
        ("a <!A " * 100_000, "AC-1  x"),
        (AC + "|" + "h" * 500_000 + "\n|-\n" + "y\n" * 5000, "AC-5001  y"),
        (HIDING + "![[]()" * 45_000, "more than 2000 images"),
        (HIDING + "a\n-|-\n" * 20_000, "table cells"),
        (HIDING + "- " * 20_000 + "x\n" * 20_000, "100 deep"),
    ],
    ids=range(6),
)
def test_markup_that_is_left_open_in_an_issue(project, body, outcome):
    assert outcome in read_issue(cap(project, cpu_seconds=5), f"{AC}- x\n\n# Notes\n{body}")


def test_markup_that_is_left_open_in_an_answer(project):
    noise = ["![[]()" * 30_000, "a <?" * 50_000, "a\n-|-\n" * 15_000, "- " * 9000 + "x\n" * 9000]
    block = json.dumps({"plan": "Keep ![a] and <?b as they are.", "criteria": []})
    project.script(spec={"text": "\n\n".join([*noise, f"```json\n{block}\n```"])})
    cap(project, cpu_seconds=5).run(1, "--phases", "spec,exec", "--no-pr")
    assert "Keep ![a] and <?b as they are." in project.calls("exec")[0]["prompt"]


def test_settings_full_of_nonsense(project):
    cap(project, cpu_seconds=5)
    assert "comment is never closed" in with_settings(project, "{" + "/* " * 300_000)
    keys = {f"key{i}": 1 for i in range(30_000)}
    project.write({".sequant/settings.json": json.dumps({"x" * 300_000: keys})})
    assert len(project.run(1, "--dry-run").output) < 20_000


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("cd $PWD/$PWD;" * 60, 2),
        ("a='" + "$a" * 200 + "'; " + "eval " * 20 + "$a", 2),
        ("cat " + "<<a" * 300_000, 2),
        ("cat " + "a/" * 400_000, 0),
    ],
    ids=range(4),
)
def test_scripts_that_multiply(project, command, code):
    stdin = json.dumps({"tool_name": "Bash", "tool_input": {"command": command}})
    done = cap(project, 256, 5).sequant("hook", stdin=stdin, code=code)
    assert ("Split it up" in done.stderr) == bool(code)
