"""`sequant dashboard`, by HTTP and in a real browser."""

import base64
import json

import pytest
from support import history
from support.history import HOSTILE, Gate, reporting
from support.project import wait_for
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


def sees(js, selector, text):
    js(
        "await it.page.locator(selector, { hasText }).first().waitFor()",
        selector=selector,
        hasText=text,
    )


def fits_a_phone(js):
    return js("""
        await it.page.setViewportSize({ width: 360, height: 740 });
        return it.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
    """)


@pytest.mark.external
def test_a_browser_follows_a_run_by_keyboard_and_shows_markup_as_text(project, port):
    gate = Gate(project)
    history.write_log(project, history.days_ago(9), [history.issue(9, labels=[HOSTILE])])
    project.add_issue(1, title=HOSTILE, body='- [ ] AC-1: <img src=x onerror="window.hit=1">\n')
    project.script(spec={"shell": reporting(usage={"costUsd": 0.42})}, qa={"shell": gate.shell})
    title = "<script>window.hit=1</script>"
    with browser(project) as js:
        js("await it.page.goto(url)", url=f"http://127.0.0.1:{port}/")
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
            await it.page.waitForTimeout(1500);  // a redraw, which must keep the focus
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
        background = (
            "return it.page.evaluate(() => getComputedStyle(document.body).backgroundColor)"
        )
        light = js(background)
        js("await it.page.emulateMedia({ colorScheme: 'dark' })")
        assert js(background) != light
        js("await it.page.locator('#theme').click()")
        assert js(background) == light
        assert js("return it.problems") == []
        assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in js("return it.urls"))
