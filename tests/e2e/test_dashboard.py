"""`sequant dashboard`, by HTTP and in a real browser."""

import base64
import json
import os
import re
import signal

import pytest
from support import history
from support.agent import honest_files
from support.history import HOSTILE, Gate, reporting
from support.project import Project, wait_for
from support.watching import browser, events, fetch, listening, request, running

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SHOTS = ".sequant/work/1/artifacts/screenshots"


@pytest.fixture
def port(project):
    with listening(project, "dashboard", "--no-open") as number:
        yield number


def test_it_answers_only_this_machine_and_only_reads(project, port):
    assert fetch(port, "/health") == (200, b'{"status":"ok"}')
    assert fetch(port, "/", Host=f"localhost:{port}")[0] == 200
    for host in ("example.com", f"localhost.example.com:{port}", "127.0.0.1:1@example.com", ""):
        assert fetch(port, "/issues", Host=host)[0] == 403
    assert fetch(port, "/events", Origin="http://example.com")[0] == 403
    assert fetch(port, "/issues", "POST", "{}")[0] == 405
    assert fetch(port, "/nothing")[0] == fetch(port, "/api/issues/x")[0] == 404
    with request(port, "/") as page:
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "choose another with --port" in project.sequant("dashboard", "-p", port, code=1).stderr
    assert "up to 65535" in project.sequant("dashboard", "-p", 70000, code=1).stderr


def test_only_real_pictures_of_the_issue_are_served(project, port):
    project.write({f"{SHOTS}/a b.png": PIXEL, f"{SHOTS}/x.svg": "<svg/>", "private.png": PIXEL})
    (project.path / SHOTS / "link.png").symlink_to(project.path / "private.png")
    assert json.loads(fetch(port, "/api/issues/1")[1])["screenshots"] == ["screenshots/a b.png"]
    folder = "/api/issues/1/screenshots/screenshots"
    assert fetch(port, f"{folder}/a%20b.png") == (200, PIXEL)
    for name in ("link.png", "x.svg", "../../../../../private.png"):
        assert fetch(port, f"{folder}/{name}")[0] == 404


def next_run(stream, wanted):
    runs = (json.loads(data) for name, data in stream if name == "run")
    return next(run for run in runs if wanted(run))


def test_events_follow_a_run_and_notice_one_that_was_killed(project, port):
    project.add_issue(2)
    project.script({"2:spec": {"shell": Gate(project).shell}})
    with request(port, "/events") as response:
        stream = events(response)
        assert json.loads(next(stream)[1])["issues"] == {}
        project.run(1)
        assert (
            next_run(stream, lambda run: "end" in run)["issues"][0]["verdict"] == "READY_FOR_MERGE"
        )
        with running(project, "run", "--agent", project.agent, 2) as process:
            next_run(stream, lambda run: run["issues"][0].get("phase") == "spec")
            process.kill()
        assert next_run(stream, lambda run: run.get("lost"))["issues"][0]["issue"] == 2
    assert "+feature1() {" in json.loads(fetch(port, "/api/issues/1")[1])["diff"]
    assert json.loads(fetch(port, "/api/stats")[1])["all"]["passed"] == 1


def test_it_opens_the_browser(project):
    project.write({"opener": '#!/bin/sh\necho "$1" >opening && mv opening opened\n'})
    (project.path / "opener").chmod(0o755)
    with running(project, "dashboard", "-p", 0, env={"BROWSER": "./opener"}) as process:
        wait_for((project.path / "opened").exists)
        assert (project.path / "opened").read_text().strip() in process.stdout.readline()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with browser(Project(tmp_path_factory.mktemp("browser"))) as js:
        yield js


@pytest.fixture
def js(chromium):
    """A fresh window of the one browser. No page in it may report an error."""
    chromium("await it.fresh()")
    yield chromium
    assert chromium("return it.problems") == []


def visit(js, port, path="/"):
    js("await it.page.goto(url)", url=f"http://127.0.0.1:{port}{path}")


def sees(js, selector, text):
    js(
        "await it.page.locator(selector, { hasText }).first().waitFor()",
        selector=selector,
        hasText=text,
    )


def texts(js, selector):
    return js("return it.page.locator(selector).allTextContents()", selector=selector)


def asks(js, expression):
    return js("return it.page.evaluate(expression)", expression=expression)


def fits_a_phone(js):
    js("await it.page.setViewportSize({ width: 360, height: 740 })")
    return asks(js, "document.documentElement.scrollWidth <= innerWidth")


def card(number):
    return f'[data-issue="{number}"]'


def paid(usd):
    return {"shell": reporting(usage={"costUsd": usd})}


@pytest.mark.external
def test_a_browser_follows_a_run_by_keyboard_and_shows_markup_as_text(project, port, js):
    gate = Gate(project)
    history.write_log(project, history.days_ago(9), [history.issue(9, labels=[HOSTILE])])
    project.add_issue(1, title=HOSTILE, body='- [ ] AC-1: <img src=x onerror="window.hit=1">\n')
    project.script(spec={"shell": reporting(usage={"costUsd": 0.42})}, qa={"shell": gate.shell})
    title = "<script>window.hit=1</script>"
    visit(js, port)
    sees(js, "main", "Nothing is running")
    with running(project, "run", "--agent", project.agent, 1) as process:
        sees(js, ".steps .live", "qa")
        sees(js, "article h3", title)
        sees(js, "article .meta", "$0.42")
        sees(js, ".checklist li:has(.good)", "<img src=x")
        assert fits_a_phone(js)
        gate.open()
        assert process.wait() == 0
    sees(js, "article .badge", "Ready for merge")
    assert js("return it.urls.filter((url) => url.endsWith('/')).length") == 1

    project.write({f"{SHOTS}/home.png": PIXEL})
    js("""
        const onTheIssue = () => document.activeElement.matches("article a.issue");
        for (let i = 0; i < 20 && !(await it.page.evaluate(onTheIssue)); i++)
            await it.page.keyboard.press("Tab");
        if (await it.page.evaluate(() => window.hit)) throw new Error("a script ran");
        await it.page.keyboard.press("Enter");
    """)
    sees(js, "h1", title)
    sees(js, ".facts code", "sh tests/feature1_test.sh")
    sees(js, ".diff .added", "feature1() {")
    js("await it.page.locator('figure img').evaluate((picture) => picture.decode())")
    assert fits_a_phone(js) and js("return it.page.evaluate(() => window.hit)") is None

    js("await it.page.getByRole('link', { name: 'Stats' }).click()")
    sees(js, ".tile", "$0.42")
    sees(js, "th", title)
    assert js("return it.page.locator('.chart rect').count()") > 2 and fits_a_phone(js)
    background = "return it.page.evaluate(() => getComputedStyle(document.body).backgroundColor)"
    light = js(background)
    js("await it.page.emulateMedia({ colorScheme: 'dark' })")
    assert js(background) != light
    js("await it.page.locator('#theme').click()")
    assert js(background) == light
    assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in js("return it.urls"))


ODD = 'docs/a b/say "hi" b/x.md'
MARKUP = "<img src=x onerror=window.hit=1>"
GREET = """\
greet() {
    if [ -z "$1" ]; then
        echo "nobody"
        return
    fi
    echo "hi $1"
}
"""


def script_a_change_to_review(project):
    project.commit({"old name.md": "Moved as it is.\n", "gone.md": "Soon gone.\n"})
    body = "- [ ] AC-1: greet says hi\n- [ ] AC-2: It is polite. Human decision: support agrees.\n"
    project.add_issue(1, body=body)
    test = f'. ./lib/greet.sh\necho "{MARKUP} $(greet you)"\n[ "$(greet you)" = "hi you" ]\n'
    files = {"lib/greet.sh": GREET, "tests/greet_test.sh": test, "gone.md": None}
    files |= {
        "old name.md": None,
        "new name.md": "Moved as it is.\n",
        "a.lock": ("x" * 999 + "\n") * 1100,
    }
    files[ODD] = "one\rdiff --git a/fake b/fake\n\u202eturned\n"
    check = {"criterion": "AC-1", "command": "sh tests/greet_test.sh"}
    example = {"criterion": "AC-1", "why": "Nobody is greeted too.", "command": "sh tests/no.sh"}
    example["files"] = {"tests/no.sh": '. ./lib/greet.sh\n[ "$(greet)" = hi ]\n'}
    reasons = [{"id": id, "met": True, "why": f"I read {id}."} for id in ("AC-1", "AC-2")]
    review = {"summary": f"Tidy. {MARKUP}", "criteria": reasons, "counterexamples": [example]}
    kinds = [{"id": "AC-1", "kind": "change"}, {"id": "AC-2", "kind": "manual"}]
    disputes = [{"counterexample": "CE-1", "why": "The issue wants a name."}]
    return {
        "1:spec": {"answer": {"criteria": kinds}},
        "1:exec": {"files": files, "answer": {"checks": [check]}},
        "1:qa": {"answer": review},
        "1:loop": {"answer": {"checks": [check], "disputes": disputes}},
    }


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A project with a dashboard, after real runs. Issue 1 is to be reviewed, the push of 2 was
    refused, the check of 3 failed in two runs, the plan of 4 waits, and the set-up of 5 failed."""
    project = Project(tmp_path_factory.mktemp("site"))
    for number in range(2, 6):
        project.add_issue(number)
    failing = {"answer": {"checks": [{"criterion": "AC-1", "command": "false"}]}}
    turns = {"3:exec": paid(0.5) | {"files": honest_files(3)} | failing}
    turns |= {"3:qa": paid(0.25), "4:spec": {"answer": {"plan": f"First {MARKUP}, then test."}}}
    project.script(script_a_change_to_review(project) | turns)
    hook = project.origin / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\nif grep -q feature/2-; then echo no pushes today; exit 1; fi\n")
    hook.chmod(0o755)
    project.run(1, "-Q")
    project.run(2, 3, code=1)
    project.run(3, "--phases", "qa", code=1)
    project.run(4, "--approve-plan")
    project.settings(commands={"setup": "echo no such package; exit 3"})
    project.run(5, code=1)
    with listening(project, "dashboard", "--no-open") as number:
        project.port = number
        yield project


@pytest.mark.external
def test_the_page_has_what_a_reviewer_reads(site, js):
    visit(js, site.port, "/issues/1")
    sees(js, "#review", f"Tidy. {MARKUP}")
    sees(js, "#review li", "AC-2 met. I read AC-2.")
    sees(js, "#counterexamples article:has(.badge:text('disputed'))", "The issue wants a name.")
    sees(js, "#counterexamples pre", '[ "$(greet)" = hi ]')
    js("await it.page.locator('#criteria summary').first().press('Enter')")
    sees(js, "#criteria .sides > :first-child", f"{MARKUP} hello you")
    sees(js, "#criteria .sides > :last-child", f"{MARKUP} hi you")
    sees(js, "#what-needs-you .sides > :first-child", '"hello you"')
    sees(js, "#what-needs-you .sides > :last-child", '"hi you"')
    points = [row["point"] for row in site.evidence()["findings"] if "point" in row]
    assert len(points) > 2
    assert texts(js, ".command code") == [f"sequant accept 1 {point}" for point in points]
    js("await it.page.context().grantPermissions(['clipboard-read', 'clipboard-write'])")
    js("await it.page.locator('.copy').first().press('Enter')")
    sees(js, ".copy", "Copied")
    assert asks(js, "navigator.clipboard.readText()") == f"sequant accept 1 {points[0]}"
    js("await it.page.getByRole('link', { name: 'PR #1' }).press('Enter')")
    sees(js, "#pull-request pre", "Fixes #1")
    assert "SEQUANT_EVIDENCE" not in texts(js, "#pull-request")[0]
    assert fits_a_phone(js) and asks(js, "window.hit") is None

    site.sequant(*texts(js, ".command code")[0].split()[1:], "--yes", "--reason", MARKUP)
    sees(js, f"#accepted article:has(.point:text('Point {points[0]}'))", MARKUP)
    sees(js, "#accepted .accepted", "Accepted by Dev")
    assert texts(js, ".command code") == [f"sequant accept 1 {point}" for point in points[1:]]


@pytest.mark.external
def test_the_diff_marks_each_line_and_hides_no_file(site, js):
    visit(js, site.port, "/issues/1")
    sees(js, ".line.pinned", 'echo "hi $1"')
    sees(js, ".line.unreached", 'echo "nobody"')
    for state in "pinned", "reached", "unreached":
        lines = [str(row["line"]) for row in site.evidence()["lines"] if row["state"] == state]
        assert texts(js, f".line.{state} i:nth-child(2)") == lines
    js("await it.page.locator('.ranges li:has(.bad) a').first().press('Enter')")
    sees(js, ".line:target", 'echo "nobody"')
    assert texts(js, ".diff > summary > b") == [
        *("a.lock", ODD, "gone.md", "lib/greet.sh"),
        *("old name.md → new name.md", "tests/greet_test.sh"),
    ]
    sees(js, ".diff summary:has(.badge:text('deleted'))", "gone.md")
    sees(js, ".diff summary:has(.badge:text('renamed'))", "new name.md")
    sees(js, ".line.added", "‹U+202E›turned")
    assert "too long to show" in texts(js, "#file-1:not([open]) > p")[0]


@pytest.mark.external
def test_a_failure_says_why_and_is_neither_ready_nor_in_progress(site, js):
    visit(js, site.port)
    for number in 2, 3, 5:
        sees(js, f"{card(number)} .badge.bad", "failed")
    sees(js, card(5), "no such package")
    assert not re.search("in progress|Ready for merge", texts(js, "main")[0])
    for number, step, why in (2, "push", "no pushes today"), (5, "set-up", "no such package"):
        visit(js, site.port, f"/issues/{number}")
        sees(js, ".standing .problem", why)
        sees(js, ".standing li:has(.sign.bad)", step)
        assert not re.search("in progress|Ready for merge", texts(js, "main")[0])
        assert why in site.sequant("status", number).stdout
    sees(js, ".next", "set commands.setup")


@pytest.mark.external
def test_a_plan_that_waits_is_shown_for_approval(site, js):
    visit(js, site.port)
    sees(js, f"{card(4)} .badge", "plan to approve")
    assert "Continue" not in texts(js, card(4))[0]
    js("await it.page.getByRole('link', { name: 'Read the plan' }).press('Enter')")
    sees(js, "#plan pre", f"First {MARKUP}, then test.")
    sees(js, "#plan .command:has(code:text('sequant run 4'))", "To approve it")
    assert "to approve it" in site.sequant("status", 4).stdout


@pytest.mark.external
def test_an_issue_that_ran_twice_is_one_issue_with_both_costs(site, js):
    visit(js, site.port)
    sees(js, f"{card(3)} .meta", "$1.00")
    visit(js, site.port, "/stats")
    sees(js, ".tile", "of 5 issues, in 5 runs")
    assert "failed check" in texts(js, "#causes-of-failure th")
    assert "unknown" not in texts(js, "#causes-of-failure th")
    causes = json.loads(site.sequant("stats", "--json").stdout)["failureCategories"]
    assert "unknown" not in [row["category"] for row in causes]


@pytest.mark.external
def test_a_killed_run_is_not_live_and_its_cost_counts(project, port, js):
    project.script(spec=paid(0.75), exec={"shell": Gate(project).shell})
    visit(js, port, "/issues/1")
    with running(project, "run", "--agent", project.agent, 1) as process:
        sees(js, ".steps .live", "exec")
        wait_for(lambda: project.calls("exec"))
        os.killpg(process.pid, signal.SIGKILL)  # its own session; unreaped, it stays a zombie
        sees(js, ".standing", "The last run was")
        assert texts(js, "main .live") == []
        visit(js, port)
        sees(js, "#runs", "killed")
        sees(js, f"#needs-you {card(1)}", "$0.75")
        sees(js, ".tile:has(dt:text('Spent'))", "$0.75")
        visit(js, port, "/stats")
        sees(js, ".tile", "$0.75 in all")
        sees(js, "#causes-of-failure", "killed")
        assert re.search(r"Spent +\$0.75", project.sequant("stats").stdout)


def write_journal(project, run, time, *more, pid=0):
    start = {"event": "run_start", "run": run, "pid": pid, "issues": []}
    lines = [json.dumps({"time": time} | event) + "\n" for event in (start, *more)]
    project.write({f".sequant/runs/{run}.jsonl": "".join(lines)})


@pytest.mark.external
def test_a_pid_that_another_process_now_has_is_no_run(project, port, js):
    history.write_state(project, history.entry(1, phases={"exec": {"status": "in_progress"}}))
    phase = {"event": "phase_start", "issue": 1, "phase": "exec"}
    write_journal(project, "old", history.days_ago(2), phase, pid=os.getpid())
    visit(js, port)
    sees(js, f"#needs-you {card(1)}", "interrupted")
    visit(js, port, "/issues/1")
    sees(js, ".standing", "cut off")
    assert texts(js, "main .live") == []


@pytest.mark.external
def test_a_day_of_spending_has_every_run_and_durations_are_rounded(project, port, js):
    phases = [history.phase("spec", 59.7), history.phase("exec", 7190), history.phase("qa", 0.76)]
    call = {"event": "usage", "issue": 1, "costUsd": 1}
    for hours in [*range(1, 46), 100]:
        time = history.days_ago(hours / 48)
        log = json.loads(history.write_log(project, time, [history.issue(1, phases)]).read_text())
        write_journal(project, log["runId"], time, call, {"event": "run_end"})
    project.settings(run={"rotation": {"maxFiles": 45}})
    project.sequant("logs", "--rotate")
    visit(js, port)
    sees(js, ".tile:has(.figure:text('$45.00'))", "45 runs in 24 hours")
    visit(js, port, "/stats")
    sees(js, "#average-time-of-each-phase", "qa")
    spans = ["1m 00s", "2h 00m", "0.8s"]
    assert texts(js, "#average-time-of-each-phase td:last-child") == spans
    assert all(span in project.sequant("stats").stdout for span in spans)


def write_sixty(project, **changes):
    entries = [history.entry(n, lastActivity=history.days_ago(n)) for n in range(1, 61)]
    history.write_state(project, *[row | changes.get(f"n{row['number']}", {}) for row in entries])


FOCUS = "document.activeElement.getAttribute('href')"


@pytest.mark.external
def test_the_focus_stays_with_its_issue_when_cards_move(project, port, js):
    write_sixty(project)
    visit(js, port)
    js("await it.page.locator(link).focus()", link=f"{card(2)} a")
    write_sixty(project, n9={"lastActivity": history.days_ago(0)})
    sees(js, "#needs-you article:first-child", "Task 9")
    assert asks(js, FOCUS) == "/issues/2"
    write_sixty(project, n2={"status": "merged"})
    sees(js, "#closed", "Task 2")
    assert asks(js, FOCUS) == "/issues/2"


@pytest.mark.external
def test_a_filter_narrows_the_board_and_back_finds_the_place(project, port, js):
    write_sixty(project, n7={"title": "Export"}, n8={"status": "blocked"})
    visit(js, port)
    sees(js, card(60), "Task")
    for query, count in ("EXPORT", 1), ("blocked", 1), ("#5", 1), ("5", 15), ("task", 59):
        js("await it.page.locator('main').press('/')")
        js("await it.page.keyboard.type(query)", query=query)
        sees(js, ".found", f"{count} of 60 issues")
        assert len(texts(js, "article")) == count
    js("await it.page.locator(link).focus()", link=f"{card(50)} a")
    top = asks(js, "scrollY")
    js("await it.page.keyboard.press('Enter')")
    sees(js, "h1", "Task 50")
    js("await it.page.goBack({ waitUntil: 'commit' })")
    sees(js, ".found", "59 of 60 issues")
    assert top > 0 and (asks(js, "scrollY"), asks(js, FOCUS)) == (top, "/issues/50")


@pytest.mark.external
def test_seven_tabs_are_all_live(project, port, js):
    history.write_state(project, history.entry(1))
    tabs = []
    for path in ["/"] * 6 + ["/issues/1"]:
        tabs.append(js("return (it.tabs ??= []).push(it.page = await it.context.newPage()) - 1"))
        visit(js, port, path)
        sees(js, "main", "Task 1")
    js("await it.tabs[first].close()", first=tabs[0])
    history.write_state(project, history.entry(1, title="Renamed"))
    for tab in tabs[1:]:
        js("it.page = it.tabs[tab]", tab=tab)
        sees(js, "main", "Renamed")
