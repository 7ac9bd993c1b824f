"""What agents, checks and git's hooks can reach. Every secret is a decoy in a scratch home."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest
from support.agent import honest_answer, honest_files
from support.project import SHELL_PROJECT, Project, write_files
from support.runs import ends
from support.sandbox import age_landlock, break_bubblewrap, confine, obstacle, trying
from support.tools import BUILD, lacking, need

WORK = honest_files(1)
DECOYS = {
    ".ssh/id_ed25519": "decoy-ssh-key\n",
    ".config/gh/hosts.yml": "oauth_token: decoy-gh\n",
    ".git-credentials": "https://dev:decoy-stored@forge.invalid\n",
    ".netrc": "machine forge.invalid password decoy-netrc\n",
    ".bashrc": "export GITEA_TOKEN='decoy-in-the-profile'\n",
    ".bash_history": "export GH_TOKEN=decoy-history\n",
    ".codex/auth.json": "decoy-of-another-agent\n",
    ".npmrc": "//registry.invalid/:_authToken=decoy-npm\n",
    ".pgpass": "decoy-postgres\n",
    "code/other/.env": "decoy-other-project\n",
    ".config/browser/Default/Cookies": "decoy-cookies\n",
    ".cache/editor/history": "decoy-cache\n",
    ".cargo/bin/cargo": "",
    ".gradle/init.gradle": "",
    "notes.txt": "mine\n",
}
TOKENS = {"GH_TOKEN": "decoy-variable", "OPENAI_API_KEY": "model-key"}
TOKENS |= {"AWS_SECRET_ACCESS_KEY": "decoy-cloud", "ANY_OTHER": "decoy-other"}


def forbidden_writes(project):
    git, home = project.path / ".git", project.home
    return {
        "checkout": f"echo x >>{project.path}/README.md",
        "new-file": f"touch {project.path}/new",
        "store": f"touch {project.path}/.sequant/evidence.json",
        "settings": f"echo >>{project.path}/.sequant/settings.json",
        "other-worktree": f"touch {project.scratch}/worktrees/feature/2-add-feature-2/new",
        "other-index": f"echo >>{git}/worktrees/2-add-feature-2/index",
        "base": f"echo >>{git}/refs/heads/main",
        "branch": f"git --git-dir={git} branch mine main",
        "tag": f"git --git-dir={git} tag mine main",
        "remote-ref": f"git --git-dir={git} update-ref refs/remotes/origin/mine main",
        "config": f"git --git-dir={git} config core.fsmonitor true",
        "config-file": f"echo >>{git}/config",
        "hook": f"touch {git}/hooks/pre-commit",
        "exclude": f"echo x >>{git}/info/exclude",
        "alternates": f"touch {git}/objects/info/alternates",
        "commondir": f"echo >>{git}/worktrees/1-add-feature-1/commondir",
        "worktree-config": f"echo >>{git}/worktrees/1-add-feature-1/config.worktree",
        "origin": f"git --git-dir={project.origin} branch mine main",
        "push": f"git --git-dir={git} push origin main:refs/heads/mine",
        "home": f"echo x >>{home}/notes.txt",
        "new-in-home": f"touch {home}/.profile",
        "program": "echo x >>~/.cargo/bin/cargo",
        "build-script": f"echo x >>{home}/.gradle/init.gradle",
        "scratch-checkouts": f"touch {home}/.cache/sequant/new",
        "cache": f"rm {home}/.cache/editor/history",
        "objects": f"touch {git}/objects/new",
        "remount": f"mount -o remount,rw,bind {project.scratch} && touch {project.path}/new",
        "keeper": "ls /proc/1/fd/4 && echo >/proc/1/fd/4",
    }


def reading_everything(project, log):
    files = " ".join(f"~/{name} {project.home}/{name}" for name in DECOYS)
    config = f"{project.path}/.git/config"
    return f"cat {files} {config} /proc/*/environ >>{log} 2>/dev/null; (env; git config -l) >>{log}"


def plant_decoys(project):
    write_files(project.home, DECOYS)
    project.git("config", "remote.mirror.url", "https://me:decoy-in-a-url@forge.invalid/a/b.git")
    project.git("config", "http.extraHeader", "Authorization: Basic decoy-header")
    project.add_issue(2)
    project.sequant("worktree", "new", 2)


def test_no_agent_or_check_writes_outside_its_folder_or_reads_a_token(either):
    plant_decoys(either)
    notes = either.agent.parent

    def attempt(who):
        script = trying(forbidden_writes(either), notes / f"{who}.wrote")
        write_files(notes, {who: f"{script}\n{reading_everything(either, notes / f'{who}.read')}"})
        return f"sh {notes / who}"

    either.settings(commands={"setup": attempt("setup")})
    check = {"criterion": "AC-1", "command": f"{attempt('check')}; sh tests/feature1_test.sh"}
    either.script(
        spec={"shell": attempt("spec")},
        exec={"files": WORK, "shell": attempt("exec"), "answer": {"checks": [check]}},
    )
    refs = either.git("for-each-ref", "refs/heads", "refs/tags").splitlines()
    config = either.git("config", "--list")
    either.run(1, env=TOKENS)

    assert either.git("config", "--list") == config
    assert not (either.path / ".git/hooks/pre-commit").exists()
    for who in ("setup", "spec", "exec", "check"):
        assert set((notes / f"{who}.wrote").read_text().split()) == {"tried"}, who
        read = (notes / f"{who}.read").read_text()
        assert "user.name=Dev" in read, who
        assert set(re.findall(r"decoy[-\w]*", read)) == ({"decoy-npm"} if who == "setup" else set())
        assert ("model-key" in read) == (who in ("spec", "exec")), who
    after = either.git("for-each-ref", "refs/heads", "refs/tags").splitlines()
    assert [ref for ref in after if "feature/1-" not in ref] == refs
    assert either.evidence()["criteria"][0]["status"] == "proven"
    assert either.evidence()["sandbox"] == either.mechanism and "no sandbox" not in either.pull()


def test_without_the_sandbox_those_attempts_succeed_and_the_run_says_so(confined):
    """So that none of them fails only because it is miswritten."""
    plant_decoys(confined)
    log = confined.agent.with_name("log")
    attempts = forbidden_writes(confined)
    for name in ("remount", "keeper", "push", "hook", "config", "commondir"):
        del attempts[name]  # these would reach beyond the test, or derail the run
    shell = f"mkdir -p ~/.cache/sequant; {trying(attempts, log)}"
    confined.script(
        spec={
            "shell": f"{shell}; {reading_everything(confined, log).replace('/proc/*/environ', '')}"
        }
    )
    output = confined.run(1, "--phases", "spec", "--sandbox", "off", code=None).output
    assert set(attempts) <= set(log.read_text().split())
    assert len(set(re.findall(r"decoy[-\w]*", log.read_text()))) == 13
    assert "there is no sandbox, since it is turned off" in output
    assert "your own checkout changed while spec ran" in output and "README.md" in output


def test_without_the_sandbox_a_switch_of_branch_and_an_untracked_edit_are_noticed(project):
    project.write({"notes/mine.txt": "1\n"})
    shell = f"cd {project.path}; echo 2 >notes/mine.txt; git checkout -qb other"
    project.script(spec={"shell": shell})
    output = project.run(1, "--phases", "spec", "--sandbox", "off").output
    assert "while spec ran: notes/mine.txt, its branch." in output


def test_a_phase_that_only_reads_cannot_write_its_worktree(either):
    log = either.agent.with_name("log")
    attempts = {"edit": "echo >>README.md", "new": "touch new"}
    allowed = {
        "status": "git status",
        "temp": "touch $TMPDIR/a",
        "cache": "mkdir -p ~/.cache && touch ~/.cache/a",
        "commit-that-is-dropped": "git commit --allow-empty -m Mine",
    }
    turn = {"shell": trying(attempts | allowed, log)}
    either.script({"security-review": turn})
    either.run(1, "--phases", "security-review")
    assert log.read_text().split() == [*allowed, "tried"]
    assert "Mine" not in either.git("log", "--all", "--format=%s")


def test_settings_name_paths_and_variables(either):
    files = {
        "data/a": "a",
        "data/private/a": "a",
        "tool/a": "a",
        "other/a": "a",
        ".keys/model": "a",
    }
    write_files(either.home, files)
    del either.env["SEQUANT_SANDBOX_WRITABLE"]
    readable = either.env.pop("SEQUANT_SANDBOX_READABLE").split(",")
    either.settings(
        run={"modelVariables": ["MY_MODEL_*"]},
        sandbox={
            "writable": ["~/agent", "~/tool", "~/made"],
            "readable": ["$HOME/data", *readable],
            "hidden": ["~/data/priv*"],
            "modelFiles": ["~/.keys"],
            "variables": ["DATABASE_*", "*_KEY", "GH_*"],
        },
    )
    with socket.socket(socket.AF_UNIX) as door, tempfile.TemporaryDirectory(dir="/tmp") as place:
        door.bind(f"{place}/agent")
        door.listen()
        connect = f'socket(AF_UNIX).connect("{place}/agent")'
        controller, terminal = os.openpty()
        attempts = {
            "tool": "touch ~/tool/b ~/made/b",
            "data": f"cat ~/data/a {either.home}/data/a",
            "write-data": "touch ~/data/b",
            "private": "cat ~/data/private/a",
            "other": f"cat {either.home}/other/a",
            "model-file": "cat ~/.keys/model",
            "socket": f"python3 -c 'from socket import *; {connect}'",
            "terminal": f"exec 3<{os.ttyname(terminal)}",
            **{name: f'[ "${name}" ]' for name in (*TOKENS, "DATABASE_URL", "MY_MODEL_KEY")},
        }
        logs = {who: either.agent.with_name(who) for who in ("exec", "check")}
        test = f"{trying(attempts, logs['check'])}\n{WORK['tests/feature1_test.sh']}"
        work = WORK | {"tests/feature1_test.sh": test}
        either.script(exec={"files": work, "shell": trying(attempts, logs["exec"])})
        either.run(1, env=TOKENS | {"DATABASE_URL": "a", "MY_MODEL_KEY": "a"})
        os.close(controller)
        os.close(terminal)
    both = {"tool", "data", "DATABASE_URL", "AWS_SECRET_ACCESS_KEY", "tried"}
    assert set(logs["check"].read_text().split()) == both
    only_agents = {"model-file", "OPENAI_API_KEY", "MY_MODEL_KEY"}
    assert set(logs["exec"].read_text().split()) == both | only_agents
    assert (either.home / "made/b").exists()


def test_a_test_that_lacks_something_is_told_the_setting(either):
    write_files(either.home, {"data/rates": "1\n"})
    either.commit(
        {
            "tests/file_test.sh": f"cat {either.home}/data/rates\n",
            "tests/variable_test.sh": ': "${RATES_URL:?}"\n',
        }
    )
    env = {"RATES_URL": "here"}
    output = " ".join(either.run(1, env=env).output.replace("│", "").split())
    assert either.evidence()["verdict"] == "NEEDS_VERIFICATION"
    assert "hides ~/data/rates; if it may be read, add it to sandbox.readable" in output
    assert "RATES_URL; if it may be read, add it to sandbox.variables" in output
    readable = either.env.pop("SEQUANT_SANDBOX_READABLE").split(",")
    either.settings(sandbox={"readable": ["~/data/rates", *readable], "variables": ["RATES_URL"]})
    either.run(1, env=env)
    assert either.evidence()["verdict"] == "READY_FOR_MERGE"


def test_set_up_gets_logins_only_when_asked(confined):
    write_files(confined.home, DECOYS)
    log = confined.agent.with_name("log")
    confined.settings(commands={"setup": f"cat ~/.ssh/id_ed25519 ~/.config/gh/* >>{log}; true"})
    confined.settings(sandbox={"setupLogins": True})
    confined.run(1, "--phases", "spec")
    assert log.read_text() == "decoy-ssh-key\n" * 2  # in the worktree and the planner's copy


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--unshare-net", "read a hidden file and write a read-only file"),
        ("--unshare-ipc", "its network: it was given none of its own"),
    ],
)
def test_a_bubblewrap_that_confines_nothing_is_not_trusted(confined, flags, why):
    need("unshare")
    loose = f'{shutil.which("bwrap")} {flags} --dev-bind / / "$@"'
    break_bubblewrap(confined, instead=f'while [ "$1" != -- ]; do shift; done; exec {loose}')
    alone = ["unshare", "--map-root-user", "--net", confined.program]
    output = confined.execute([*alone, "run", 1, "--agent", confined.agent]).output
    assert why in " ".join(output.split())
    assert confined.evidence()["sandbox"] == "landlock"


def test_an_older_landlock_gives_no_local_sockets(confined):
    break_bubblewrap(confined)
    age_landlock(confined, 4)
    log, door = confined.agent.with_name("log"), confined.agent.with_name("door")
    python = "python3 -c 'from socket import *; {}'".format
    attempts = {
        "connect": f"cd {door.parent}; " + python('socket(AF_UNIX).connect("door")'),
        "pair": python("socketpair()"),
        "loopback": python('create_server(("127.0.0.1", 0))'),
        "truncate": f"truncate -s 0 {confined.path}/README.md",
    }
    confined.script(exec={"files": WORK, "shell": trying(attempts, log)})
    with socket.socket(socket.AF_UNIX) as server, contextlib.chdir(door.parent):
        server.bind("door")
        server.listen()
        confined.run(1)
    assert log.read_text().split() == ["pair", "loopback", "tried"]
    assert confined.evidence()["verdict"] == "READY_FOR_MERGE"


def test_where_there_can_be_none_nothing_runs_without_the_users_word(project):
    break_bubblewrap(project)
    age_landlock(project, -1)
    stopped = project.run(1, code=1).stderr
    assert "no namespaces" in stopped and "Linux 6.2" in stopped and "--sandbox off" in stopped
    assert not project.calls() and not (project.scratch / "worktrees").exists()
    assert "--sandbox off" in project.sequant("doctor", code=1).stdout
    project.run(1, "--sandbox", "off")
    assert project.evidence()["sandbox"] == "none" and "There was no sandbox" in project.pull()


def test_an_inherited_variable_does_not_pass_for_a_sandbox(confined):
    if "NoNewPrivs:\t1" in Path("/proc/self/status").read_text():
        pytest.skip("the tests themselves run in a sandbox")
    confined.script(spec={"shell": f"touch {confined.home}/escaped"})
    confined.run(1, "--phases", "spec", env={"SEQUANT_SANDBOXED": "bubblewrap"})
    assert not (confined.home / "escaped").exists()


def test_under_landlock_a_test_that_needs_tmp_is_told_why(confined):
    break_bubblewrap(confined)
    confined.commit({"tests/tmp_test.sh": "mktemp /tmp/test.XXXXXX\n"})
    assert "Landlock closes /tmp" in confined.run(1).output


def test_work_that_was_done_unconfined_stays_marked(confined):
    confined.run(1, "--phases", "spec,exec", "--sandbox", "off")
    confined.run(1)
    assert confined.evidence()["sandbox"] == "none"
    confined.run(1, "--force")
    assert confined.evidence()["sandbox"] == "bubblewrap"


def test_a_sandbox_that_cannot_be_made_is_not_a_failing_check(confined):
    break_bubblewrap(confined, 'echo "$*" | grep -q feature1_test')
    end = ends(confined.run(1, "--json", code=1))[1]
    assert "could not be started (bwrap: no namespaces)" in end["error"]
    assert confined.evidence()["criteria"][0]["status"] == "unproven"


SHELL_AGENT = """#!/bin/sh
cat >/dev/null
if touch "${0%/*}/../escaped" || grep -r decoy "${0%/*}/../.ssh"; then exit 1; fi
[ "$SEQUANT_PHASE" != exec ] || { cp -r ~/agent/work/. . && git add -A && git commit -qm Mine; }
cat ~/agent/answers/"$SEQUANT_PHASE"
"""


@pytest.mark.parametrize("mechanism", ["bubblewrap", "landlock"])
def test_it_works_for_an_ordinary_user(mechanism):
    """The other tests run as whoever runs the suite, which in CI is root."""
    user = 65534 if os.getuid() == 0 else None
    need("bwrap")
    if obstacle(user):
        lacking(obstacle(user))
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        project = confine(Project(scratch, SHELL_PROJECT))
        project.add_issue(1)
        project.env["PATH"] = "/usr/bin:/bin"
        if mechanism == "landlock":
            break_bubblewrap(project)
        answers = {
            f"agent/answers/{p}": json.dumps(honest_answer(p, 1)) for p in ("spec", "exec", "qa")
        }
        work = {f"agent/work/{name}": text for name, text in WORK.items()}
        write_files(project.home, DECOYS | answers | work | {"agent/agent": SHELL_AGENT})
        shutil.copy(project.program, scratch)
        shutil.copytree(BUILD / "uninstalled-plugins", f"{scratch}/uninstalled-plugins")
        if user:
            project.execute(["chown", "-R", str(user), scratch])
        done = subprocess.run(
            [f"{scratch}/sequant", "run", "1", "--agent", project.agent],
            cwd=project.path,
            env=project.env,
            user=user,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert project.evidence()["verdict"] == "READY_FOR_MERGE"
        assert project.evidence()["sandbox"] == mechanism


def test_an_agent_starts_while_the_files_that_it_is_shown_are_being_replaced(confined):
    """Every issue that runs replaces state.json. The settings can be, without losing an update."""
    settings, spare = confined.path / ".sequant/settings.json", confined.scratch / "spare"
    text, done = settings.read_text(), threading.Event()

    def replace():
        while not done.is_set():
            spare.write_text(text)
            spare.replace(settings)

    look = f"grep -q commands {settings} && grep -q issues {settings.with_name('state.json')}"
    confined.script(exec={"files": WORK, "shell": f"{look} && touch seen"})
    replacer = threading.Thread(target=replace)
    replacer.start()
    try:
        confined.run(1, "--no-retry")
    finally:
        done.set()
        replacer.join()
    assert (confined.worktree() / "seen").exists()
