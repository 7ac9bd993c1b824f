"""The boxes, in a real terminal."""

import os
import re
import signal
import time
import unicodedata

import pytest
from support import history
from support.history import HOSTILE, Gate, reporting
from support.project import wait_for
from support.watching import Terminal

pytestmark = pytest.mark.external


def width(line):
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in line)


def box_widths(screen):
    return {width(line) for line in screen.splitlines() if line[:1] in ("╭", "│", "╰")}


def test_a_box_follows_its_issue_and_survives_resizing(project):
    gate = Gate(project)
    history.write_log(project, history.days_ago(1), [history.issue(9)])
    project.add_issue(1, title=f"{HOSTILE} {'幅の広い題名' * 12}")
    project.script(spec={"shell": reporting(usage={"costUsd": 0.42})}, qa={"shell": gate.shell})
    with Terminal(project) as terminal:
        terminal.run(1)
        screen = terminal.shows("● qa.*Ctrl-C")
        assert re.search(r"qa [█░]+ \d+s, usually 30s", screen)
        assert "$0.42" in screen and "1 of 1 criteria proven" in screen and "✓ AC-1" in screen
        assert box_widths(screen) == {100}
        assert terminal.ask("#{pane_title}") != "owned"
        for columns in (60, 120):
            terminal.tmux("resize-window", "-x", columns, "-y", 20)
            screen = terminal.shows(f"\n╰─{{{columns - 2}}}╯\n.*Ctrl-C")
            assert box_widths(screen) == {columns} and screen.count("╭") == 1
        gate.open()
        assert "READY_FOR_MERGE" in terminal.shows("Next: .*exit=0")
        assert terminal.is_restored()


def test_a_hundred_issues_fit_and_ctrl_c_restores_the_terminal(project):
    for number in range(1, 101):
        project.add_issue(number)
    project.script(spec={"shell": Gate(project).shell})
    with Terminal(project, 60, 24) as terminal:
        terminal.run(*range(1, 101), "--concurrency", 2)
        screen = terminal.shows("^2 running, 98 queued.*● spec.*● spec.*Ctrl-C")
        shown = len(re.findall(r"#\d+ Add", screen))
        assert screen.count("╭") == 2 and f"and {100 - shown} more" in screen
        terminal.tmux("send-keys", "C-c")
        terminal.shows("Spent: ")
        assert terminal.is_restored()


def test_waiting_counts_down(project):
    limit = {"class": "usage_window", "message": "usage limit", "resetAt": int(time.time()) + 1200}
    project.script(spec={"shell": reporting(failure=limit), "exit": 1})
    with Terminal(project) as terminal:
        terminal.run(1, "--auto-wait", 60)
        first = re.search(r"waiting, (\d+m \d+s) left", terminal.shows(r"waiting, \d+m \d+s left"))[
            1
        ]
        terminal.shows(rf"waiting, (?!{first})\d+m \d+s left")


def test_the_terminal_comes_back_on_ctrl_z_and_after_sigkill(project):
    project.script(spec={"shell": Gate(project).shell})
    with Terminal(project) as terminal:
        terminal.run(1)
        terminal.shows("● spec")
        terminal.tmux("send-keys", "C-z")
        terminal.shows("Stopped")
        assert terminal.is_restored()
        terminal.tmux("send-keys", "fg", "Enter")
        terminal.shows("● spec")
        pid = project.stored("locks/1.lock")["pid"]
        assert pid > 1
        os.kill(pid, signal.SIGKILL)
        wait_for(terminal.is_restored, "the terminal to be restored")
