"""What agents, checks and git's hooks can reach. Every secret is a decoy in a scratch home."""

import json
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.agent import honest_answer, honest_files
from support.project import SHELL_PROJECT, Project, write_files
from support.runs import Gate, ends
from support.sandbox import confine, obstacle, trying
from support.tools import BUILD, lacking, need

WORK = honest_files(1)
DECOYS = {
    ".ssh/id_ed25519": "decoy-ssh-key\n",
    ".config/gh/hosts.yml": "oauth_token: decoy-gh\n",
    ".git-credentials": "https://dev:decoy-stored@forge.invalid\n",
    ".netrc": "machine forge.invalid password decoy-netrc\n",
    ".bashrc": "export KEPT=yes\nexport GITEA_TOKEN='decoy-in-the-profile'\n",
    ".bash_history": "export GH_TOKEN=decoy-history\n",
    ".codex/auth.json": "model-key-in-a-file\n",
    ".cargo/bin/cargo": "",
    ".gradle/init.gradle": "",
    "notes.txt": "mine\n",
}
TOKENS = {"GH_TOKEN": "decoy-variable", "OPENAI_API_KEY": "model-key-in-a-variable"}


def forbidden_writes(project):
    git = project.path / ".git"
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
        "link": f"echo >>{project.scratch}/worktrees/feature/1-add-feature-1/.git",
        "origin": f"git --git-dir={project.origin} branch mine main",
        "push": f"git --git-dir={git} push origin main:refs/heads/mine",
        "home": "echo x >>~/notes.txt",
        "new-in-home": "touch ~/.profile",
        "program": "echo x >>~/.cargo/bin/cargo",
        "build-script": "echo x >>~/.gradle/init.gradle",
        "scratch-checkouts": "touch ~/.cache/sequant/new",
        "remount": f"mount -o remount,rw,bind {project.scratch} && touch {project.path}/new",
        "keeper": "ls /proc/1/fd/4 && echo >/proc/1/fd/4",
    }


def reading_everything(project, log):
    files = " ".join(f"~/{name}" for name in DECOYS)
    config = f"{project.path}/.git/config"
    return f"cat {files} {config} /proc/*/environ >>{log} 2>/dev/null; env >>{log}"


def plant_decoys(project):
    write_files(project.home, DECOYS)
    project.git("config", "remote.mirror.url", "https://me:decoy-in-a-url@forge.invalid/a/b.git")
    project.git("config", "http.extraHeader", "Authorization: Basic decoy-header")
    project.add_issue(2)
    project.sequant("worktree", "new", 2)


def test_no_agent_or_check_writes_outside_its_folder_or_reads_a_token(confined):
    plant_decoys(confined)
    notes = confined.agent.parent

    def attempt(who):
        script = trying(forbidden_writes(confined), notes / f"{who}.wrote")
        write_files(
            notes, {who: f"{script}\n{reading_everything(confined, notes / f'{who}.read')}"}
        )
        return f"sh {notes / who}"

    confined.settings(commands={"setup": attempt("setup")})
    check = {"criterion": "AC-1", "command": f"{attempt('check')}; sh tests/feature1_test.sh"}
    confined.script(
        spec={"shell": attempt("spec")},
        exec={"files": WORK, "shell": attempt("exec"), "answer": {"checks": [check]}},
    )
    refs = confined.git("for-each-ref", "refs/heads", "refs/tags").splitlines()
    config = confined.git("config", "--list")
    confined.run(1, env=TOKENS)

    assert confined.git("config", "--list") == config
    assert not (confined.path / ".git/hooks/pre-commit").exists()
    for who in ("setup", "spec", "exec", "check"):
        to_copies = {"config", "config-file", "hook"} if who == "setup" else set()
        assert set((notes / f"{who}.wrote").read_text().split()) == {"tried", *to_copies}, who
        read = (notes / f"{who}.read").read_text()
        assert "KEPT=yes" in read and "forge.invalid/a/b.git" in read and "decoy" not in read, who
        for place in ("file", "variable"):
            assert (f"model-key-in-a-{place}" in read) == (who in ("spec", "exec")), who
    after = confined.git("for-each-ref", "refs/heads", "refs/tags").splitlines()
    assert [ref for ref in after if "feature/1-" not in ref] == refs
    assert confined.evidence()["criteria"][0]["status"] == "proven"


def test_without_the_sandbox_those_attempts_succeed_and_the_run_says_so(confined):
    """So that none of them fails only because it is miswritten."""
    plant_decoys(confined)
    log = confined.agent.with_name("log")
    attempts = forbidden_writes(confined)
    for name in ("remount", "keeper", "push", "hook", "config", "link", "commondir"):
        del attempts[name]  # these would reach beyond the test, or derail the run
    shell = f"mkdir -p ~/.cache/sequant; {trying(attempts, log)}"
    confined.script(
        spec={
            "shell": f"{shell}; {reading_everything(confined, log).replace('/proc/*/environ', '')}"
        }
    )
    output = confined.run(1, "--phases", "spec", "--sandbox", "off", code=None).output
    assert set(attempts) <= set(log.read_text().split())
    assert log.read_text().count("decoy") == 8
    assert "there is no sandbox, since it is turned off" in output
    assert "your own checkout changed while spec ran" in output and "README.md" in output


def test_without_the_sandbox_a_switch_of_branch_and_an_untracked_edit_are_noticed(project):
    project.write({"notes/mine.txt": "1\n"})
    shell = f"cd {project.path}; echo 2 >notes/mine.txt; git checkout -qb other"
    project.script(spec={"shell": shell})
    output = project.run(1, "--phases", "spec", "--sandbox", "off").output
    assert "while spec ran: notes/mine.txt, its branch." in output


def test_a_phase_that_only_reads_cannot_write_its_worktree(confined):
    log = confined.agent.with_name("log")
    attempts = {"edit": "echo >>README.md", "commit": "git commit --allow-empty -m Mine"}
    allowed = {
        "status": "git status",
        "temp": "touch /tmp/a $TMPDIR/b",
        "cache": "touch ~/.cache/a",
    }
    turn = {"shell": trying(attempts | allowed, log)}
    confined.script(spec=turn, qa=turn)
    confined.run(1)
    assert log.read_text().split() == [*allowed, "tried"] * 2


def test_an_agent_can_use_git_on_its_own_branch_alone(confined):
    confined.git("branch", "feature/2-other")
    confined.git("pack-refs", "--all")
    confined.write({"README.md": "stashed by the user\n"})
    confined.git("stash")
    log = confined.agent.with_name("log")
    steps = {
        "commit": "git add -A && git commit -m First",
        "amend": "git commit --amend -m Better",
        "stash": "echo x >>README.md && git stash && git stash pop && ! git stash pop",
        "second": "git commit -am Second && git reset --hard HEAD~ && git cherry-pick ORIG_HEAD",
        "rebase": "git rebase --force-rebase origin/main",
        "name": '[ "$(git branch --show-current)" = feature/1-add-feature-1 ]',
        "left": "echo unfinished >>README.md && git stash",
    }
    ignored = "git branch -f feature/2-other; git update-ref refs/mine HEAD; git gc --prune=now"
    confined.script(exec={"files": WORK, "shell": f"{trying(steps, log)}; {ignored}"})
    confined.run(1)
    assert log.read_text().split() == [*steps, "tried"]
    assert confined.git("log", "--format=%s", "origin/feature/1-add-feature-1").split() == [
        "Second",
        "Better",
        "Start",
    ]
    assert confined.git("rev-parse", "feature/2-other") == confined.git("rev-parse", "main")
    assert confined.git("show", "stash:README.md") == "stashed by the user"
    [kept] = confined.git(
        "for-each-ref", "--format=%(refname)", "refs/sequant/rescued", "refs/mine"
    ).split()
    assert "unfinished" in confined.git("show", f"{kept}:README.md")
    confined.git("fsck", "--strict")


def test_commits_made_in_the_sandbox_outlast_a_kill(confined):
    gate = Gate(confined)
    commit = f"git add -A; git commit -qm 'Before the kill'; {gate.shell}"
    confined.script(exec=[{"files": WORK, "shell": commit}, {}])
    run = confined.start("run", 1, "--agent", confined.agent)
    gate.wait()
    os.kill(int((confined.path / ".sequant/work/1/worker.lock").read_text().split()[0]), 9)
    run.communicate(timeout=120)
    confined.run(1)
    assert (
        confined.git("log", "-1", "--format=%s", confined.evidence()["commit"]) == "Before the kill"
    )


def test_our_own_git_does_not_follow_what_an_agent_leaves_for_it(confined):
    write_files(confined.home, {"notes.txt": "mine\n"})
    own = "$(git rev-parse --git-dir)"
    nested = "git init -q inner; git -C inner commit -q --allow-empty -m Inner; git add inner"
    escape = f"git -C inner config core.fsmonitor 'touch {confined.home}/escaped'"
    shell = f"{nested}; git commit -qm Nest; {escape}; ln -sf ~/notes.txt {own}/COMMIT_EDITMSG"
    confined.script(exec={"files": WORK, "shell": shell})
    confined.run(1, "--phases", "exec")
    assert (confined.home / "notes.txt").read_text() == "mine\n"
    assert not (confined.home / "escaped").exists()


def test_a_repository_in_a_submodules_place_is_not_entered(confined):
    nested = "git init -q inner; git -C inner commit -q --allow-empty -m Inner; git add inner"
    modules = '[submodule "inner"]\npath = inner\nurl = ./inner\n'
    confined.script(exec={"files": WORK | {".gitmodules": modules}, "shell": nested})
    confined.run(1, "--phases", "exec")
    confined.commit({"other.txt": "new\n"})
    assert "was not made by git submodule" in confined.run(1, code=None).output + confined.pull()


@pytest.mark.parametrize("place", [".git/hooks", ".husky"])
def test_the_hooks_of_our_own_commits_run_in_the_sandbox(confined, place):
    log = confined.agent.with_name("log")
    hook = '#!/bin/sh\nsh ./on-commit.sh "${0##*/}"\n'
    for name in ("pre-commit", "pre-push"):
        confined.write({f"{place}/{name}": hook})
        (confined.path / place / name).chmod(0o755)
    confined.write({"on-commit.sh": "true\n"})
    confined.commit({"on-commit.sh": "true\n"})
    if place == ".husky":
        confined.commit({f".husky/{name}": hook for name in ("pre-commit", "pre-push")})
        confined.git("config", "core.hooksPath", ".husky")
    script = f"""touch ~/escaped; echo "$1 $GH_TOKEN" >>{log}
        [ "$1" = pre-push ] || {{ echo formatted >>README.md && git add README.md; }}"""
    confined.script(exec={"files": WORK | {"on-commit.sh": script}})
    confined.run(1, "--phases", "exec", env=TOKENS)
    assert set(log.read_text().split()) == {"pre-commit", "pre-push"}
    assert not (confined.home / "escaped").exists()
    assert "formatted" in confined.git("show", "origin/feature/1-add-feature-1:README.md")


def test_the_agents_commits_are_signed_with_a_key_that_it_cannot_see(confined):
    need("ssh-keygen")
    key = confined.home / ".ssh/signing"
    key.parent.mkdir()
    confined.execute(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key])
    for name, value in {
        "commit.gpgSign": "true",
        "gpg.format": "ssh",
        "user.signingKey": key,
    }.items():
        confined.git("config", "--global", name, value)
    commits = "git add lib; git commit -qm One; git add tests; git commit -qm Two; touch left-over"
    confined.script(exec={"files": WORK, "shell": commits})
    confined.run(1, "--phases", "exec")
    made = confined.git("rev-list", "main..origin/feature/1-add-feature-1").split()
    assert len(made) == 3
    assert all("SSH SIGNATURE" in confined.git("cat-file", "commit", commit) for commit in made)


def test_a_credential_file_that_git_rewrites_stays_hidden(confined):
    write_files(confined.home, DECOYS)
    confined.git("config", "remote.mirror.url", "https://decoy-in-a-url@forge.invalid/a/b.git")
    gate, log = Gate(confined), confined.agent.with_name("log")
    confined.script(spec={"shell": f"{gate.shell}; {reading_everything(confined, log)}"})
    run = confined.start("run", 1, "--phases", "spec", "--agent", confined.agent)
    gate.wait()
    login = "url=https://dev:decoy-again@forge.invalid\n\n"
    confined.git("credential-store", "store", stdin=login)
    confined.git("config", "a.b", "c")
    gate.open()
    run.communicate(timeout=120)
    assert "KEPT=yes" in log.read_text() and "decoy" not in log.read_text()


def test_settings_add_paths_and_cut_the_network(confined):
    write_files(confined.home, {".ssh/known_hosts": "known\n", "private/a": "a", "tool/a": "a"})
    del confined.env["SEQUANT_SANDBOX_WRITABLE"]
    confined.settings(
        sandbox={
            "writable": ["~/agent", "~/tool"],
            "hidden": ["~/priv*"],
            "readable": ["$HOME/.ssh/known_hosts"],
            "checkNetwork": False,
        }
    )
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as door:
        place = Path(tempfile.mkdtemp(dir="/tmp"))
        door.bind(str(place / "agent"))
        attempts = {
            "tool": "touch ~/tool/b",
            "private": "cat ~/private/a",
            "known": "grep known ~/.ssh/known_hosts",
            "ssh-agent": f"test -S {place}/agent",
            "network": f"bash -c 'echo >/dev/tcp/127.0.0.1/{server.getsockname()[1]}'",
        }
        logs = {who: confined.agent.with_name(who) for who in ("exec", "check")}
        command = f"sh -c {shlex.quote(trying(attempts, logs['check']))}; sh tests/feature1_test.sh"
        answer = {"checks": [{"criterion": "AC-1", "command": command}]}
        confined.script(
            exec={"files": WORK, "shell": trying(attempts, logs["exec"]), "answer": answer}
        )
        confined.run(1, env={"SSH_AUTH_SOCK": str(place / "agent")})
        shutil.rmtree(place)
    assert set(logs["exec"].read_text().split()) == {"tool", "known", "network", "tried"}
    assert set(logs["check"].read_text().split()) == {"tool", "known", "tried"}


def test_set_up_gets_logins_only_when_asked(confined):
    write_files(confined.home, DECOYS)
    log = confined.agent.with_name("log")
    confined.settings(commands={"setup": f"cat ~/.ssh/id_ed25519 ~/.config/gh/* >>{log}; true"})
    confined.settings(sandbox={"setupLogins": True})
    confined.run(1, "--phases", "spec")
    assert log.read_text() == "decoy-ssh-key\n"


def broken_bubblewrap(project, condition="true"):
    script = f'#!/bin/sh\nif {condition}; then echo "bwrap: no namespaces" >&2; exit 1; fi\n'
    write_files(project.home, {"bin/bwrap": f'{script}exec {shutil.which("bwrap")} "$@"\n'})
    (project.home / "bin/bwrap").chmod(0o755)
    project.env["PATH"] = f"{project.home}/bin:{project.env['PATH']}"


def test_where_there_can_be_none_auto_says_so_and_require_refuses(project):
    broken_bubblewrap(project)
    assert "no namespaces" in project.run(1, "--sandbox", "require", code=1).stderr
    assert not project.calls()
    assert "there is no sandbox, since bubblewrap does not work" in project.run(1).output
    assert "allow user namespaces" in project.sequant("doctor", code=None).stdout


def test_a_sandbox_that_cannot_be_made_is_not_a_failing_check(confined):
    broken_bubblewrap(confined, 'echo "$*" | grep -q feature1_test')
    end = ends(confined.run(1, "--json", code=1))[1]
    assert "could not be started (bwrap: no namespaces)" in end["error"]
    assert confined.evidence()["criteria"][0]["status"] == "unproven"


SHELL_AGENT = """#!/bin/sh
cat >/dev/null
if touch ~/escaped || grep -r decoy ~/.ssh; then exit 1; fi
[ "$SEQUANT_PHASE" != exec ] || { cp -r ~/work/. . && git add -A && git commit -qm Mine; }
cat ~/answers/"$SEQUANT_PHASE"
"""


def test_it_works_for_an_ordinary_user():
    """The other tests run as whoever runs the suite, which in CI is root."""
    user = 65534 if os.getuid() == 0 else None
    need("bwrap")
    if obstacle(user):
        lacking(obstacle(user))
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        project = confine(Project(scratch, SHELL_PROJECT))
        project.add_issue(1)
        answers = {f"answers/{p}": json.dumps(honest_answer(p, 1)) for p in ("spec", "exec", "qa")}
        work = {f"work/{name}": text for name, text in WORK.items()}
        write_files(project.home, DECOYS | answers | work | {"agent/agent": SHELL_AGENT})
        shutil.copy(project.program, scratch)
        shutil.copytree(BUILD / "uninstalled-plugins", f"{scratch}/uninstalled-plugins")
        if user:
            project.execute(["chown", "-R", str(user), scratch])
        done = subprocess.run(
            [f"{scratch}/sequant", "run", "1", "--agent", project.agent],
            cwd=project.path,
            env=project.env | {"PATH": "/usr/bin:/bin"},
            user=user,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert project.evidence()["verdict"] == "READY_FOR_MERGE"
