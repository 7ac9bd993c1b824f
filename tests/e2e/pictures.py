"""Makes the pictures of docs/images from a real run with a scripted agent, on a made-up history.

Usage: python3 tests/e2e/pictures.py FOLDER
Reduce each to 256 colours before you commit it.
"""

import html
import random
import re
import sys
import tempfile
import time
from pathlib import Path

from support import history
from support.agent import honest_files
from support.history import Gate, reporting
from support.project import Project
from support.watching import Terminal, browser, listening

ISSUES = {
    41: ("Export invoices as CSV", "Each invoice is one row"),
    42: ("Retry uploads that time out", "A timed-out upload is tried three times"),
    43: ("Show prices in the customer's currency", "Totals use the account's currency"),
    44: ("Reject expired reset links", "A link older than one hour is refused"),
    45: ("Page the audit log", "A page holds at most 100 entries"),
}
UPLOAD = 'upload() {\n    send "$1"\n}\n'
RETRYING_UPLOAD = """\
upload() {
    for try in 1 2 3; do
        send "$1"
        if [ $? != 124 ]; then
            echo "sent $1 on try $try"
            return 0
        fi
    done
    return 1
}
"""
UPLOAD_TEST = """\
. ./lib/upload.sh
send() {{ calls=$((calls + 1)); return 124; }}
upload report.pdf
echo "calls: $calls"
[ "$calls" = {} ]
"""
COLOURS = {"31": "#ff7c82", "32": "#4cc787", "33": "#e9b44c", "36": "#6cc5e0"}
STYLES = {"1": "font-weight:bold", "2": "opacity:.6"} | {
    k: f"color:{v}" for k, v in COLOURS.items()
}


def make_history(project):
    dice = random.Random(1)
    for day in range(50, 1, -1):
        verdicts = ["AC_NOT_MET"] * (dice.random() < 0.3) + ["READY_FOR_MERGE"]
        failed = dice.random() < day / 150
        phases = history.reviewed(*(["AC_NOT_MET"] if failed else verdicts))
        labels = [dice.choice(["bug", "enhancement", "docs"])]
        issue = history.issue(100 + day, phases, "failure" if failed else "success", labels)
        end = {"agent": "scripted", "costUsd": dice.uniform(0.4, 2), "overruled": failed}
        history.write_log(project, history.days_ago(day), [issue], {100 + day: end})


def script(project, gate):
    def paid(usd):
        return {"shell": f"sleep 2; {reporting(usage={'costUsd': usd, 'inputTokens': 41000})}"}

    def work(number):
        return paid(0.6 + number % 5 / 10) | {"files": honest_files(number)}

    def held(doing):
        return {"shell": f"echo {doing} >/proc/$PPID/fd/1; {gate.shell}"}

    project.commit({"lib/upload.sh": UPLOAD, "tests/upload_test.sh": UPLOAD_TEST.format(1)})
    check = {"criterion": "AC-1", "command": "sh tests/upload_test.sh"}
    files = {"lib/upload.sh": RETRYING_UPLOAD, "tests/upload_test.sh": UPLOAD_TEST.format(3)}
    reason = {"id": "AC-1", "met": True, "why": "The test counts the calls of a send that hangs."}
    review = {"summary": "Only a timeout is tried again.", "criteria": [reason]}
    turns = {
        "41:exec": work(41),
        "42:exec": work(42) | {"files": files, "answer": {"checks": [check]}},
        "42:qa": paid(0.27) | {"answer": review},
        "43:exec": work(43),
        "43:qa": held("Reading lib/prices.sh"),
    }
    turns["44:exec"] = held("Editing lib/reset.sh")
    project.script(turns, spec=paid(0.31), qa=paid(0.27))
    for number, (title, criterion) in ISSUES.items():
        extra = "Depends on #44" if number == 45 else ""
        project.add_issue(number, title, f"- [ ] AC-1: {criterion}\n", extra=extra)


def as_html(screen):
    pieces, active = [], {}
    for codes, text in re.findall(r"(?:\x1b\[([\d;]*)m|^)([^\x1b]*)", screen):
        for code in codes.split(";"):
            slot = "colour" if code.startswith("3") else code
            active = {} if code in ("", "0") else active | {slot: STYLES.get(code, "")}
        pieces.append(f'<span style="{";".join(active.values())}">{html.escape(text)}</span>')
    look = "margin:0;padding:16px;width:max-content;background:#12151c;color:#e6e9ef"
    return f'<pre style="{look};font:15px/17px DejaVu Sans Mono">{"".join(pieces)}</pre>'


def shoot(js, url, path, scheme="dark", width=1200, height=860):
    js(
        """
        await it.page.setViewportSize({ width, height });
        await it.page.emulateMedia({ colorScheme });
        await it.page.goto(url);
        await it.page.locator(".card").first().waitFor();
        await it.page.waitForTimeout(1000);
        await it.page.screenshot({ path, fullPage: true });
        """,
        url=url,
        path=path,
        colorScheme=scheme,
        width=width,
        height=height,
    )


def main(folder, scratch):
    project = Project(scratch)
    make_history(project)
    script(project, Gate(project))
    with (
        Terminal(project, 88, 33) as terminal,
        listening(project, "dashboard", "--no-open") as port,
        browser(project) as js,
    ):
        terminal.run(*ISSUES, "--concurrency", 4)
        terminal.shows("2 running, 1 queued, 2 passed.*● qa.*● exec")
        time.sleep(12)  # for the bars to fill a little
        screen = terminal.tmux("capture-pane", "-pe").rstrip()
        js("await it.page.setContent(page)", page=as_html(screen))
        js("await it.page.locator('pre').screenshot({ path })", path=folder / "terminal.png")
        home = f"http://127.0.0.1:{port}"
        shoot(js, home, folder / "dashboard.png")
        shoot(js, home, folder / "phone.png", "light", 375)
        shoot(js, f"{home}/issues/42", folder / "issue.png", "light", 960)
        shoot(js, f"{home}/stats", folder / "stats.png", "light")
        terminal.tmux("send-keys", "C-c")
        terminal.shows("Spent: ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), temporary)
