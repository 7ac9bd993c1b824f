"""The sandbox on machines and in repositories as people have them. Every secret is a decoy."""

import json
import tempfile
from pathlib import Path

import pytest
from support.agent import honest_files
from support.project import Project, write_files
from support.sandbox import confine, trying
from support.stand_in import StandIn
from support.tools import need

WORK = honest_files(1)
BRANCH = "feature/1-add-feature-1"


def reading(project, name):
    """A command that saves its variables, git's configuration, and each marked line that it can
    find. The mark is not spelled out, since the command itself gets stored."""
    log = project.agent.with_name(name)
    search = f"grep -Rsh --exclude-dir=agent 'd[e]coy\\|K[E]PT' {project.scratch}"
    return f"{{ {search}; env; git config --list; }} >{log}"


def test_logins_that_are_kept_in_other_usual_places(confined):
    moved = confined.scratch / "xdg"
    write_files(
        moved,
        {
            "config/glab-cli/config.yml": "token: decoy-glab\n",
            "config/fish/config.fish": "set -gx GH_TOKEN decoy-in-fish # KEPT-fish\n",
            "data/keyrings/login.keyring": "decoy-keyring\n",
            "zsh/.zshrc": "export GH_TOKEN=decoy-in-zsh # KEPT-zsh\n",
            "zsh/history": "decoy-history\n",
        },
    )
    included = '[url "https://me:decoy-included@forge.invalid/"]\ninsteadOf = KEPT-included:\n'
    write_files(
        confined.home,
        {
            "my logins/work": "https://me:decoy-stored@forge.invalid\n",
            "keys/deploy": "decoy-deploy-key\n",
            "dotfiles/id_ed25519": "decoy-linked-key\n",
            "dotfiles/git.local": included,
            ".ssh/known_hosts": "",
        },
    )
    (confined.home / ".ssh/id_ed25519").symlink_to("../dotfiles/id_ed25519")
    for key, value in [
        ("credential.helper", "cache"),
        ("credential.helper", f"store --file '{confined.home}/my logins/work'"),
        ("credential.helper", "!f() { echo password=decoy-inline; }; f"),
        ("core.sshCommand", "ssh -i ~/keys/deploy -o IdentitiesOnly=yes"),
        ("include.path", "dotfiles/git.local"),
    ]:
        confined.git("config", "--global", "--add", key, value)
    module = '[remote "origin"]\nurl = https://me:decoy-module@KEPT-module.invalid/a.git\n'
    confined.write({".git/modules/vendor/a/config": module, ".git/modules/vendor/a/HEAD": ""})
    confined.script(exec={"files": WORK, "shell": reading(confined, "read")})
    env = {
        "XDG_CONFIG_HOME": f"{moved}/config",
        "XDG_DATA_HOME": f"{moved}/data",
        "ZDOTDIR": f"{moved}/zsh",
        "HISTFILE": f"{moved}/zsh/history",
        "GIT_CONFIG_COUNT": "2",
        "GIT_CONFIG_KEY_0": "http.https://forge.invalid/.extraHeader",
        "GIT_CONFIG_VALUE_0": "Authorization: Basic decoy-header",
        "GIT_CONFIG_KEY_1": "url.https://me:decoy-key@forge.invalid/.insteadOf",
        "GIT_CONFIG_VALUE_1": "KEPT-variable:",
    }
    confined.run(1, "--phases", "exec", env=env)
    read = confined.agent.with_name("read").read_text()
    assert [line for line in read.splitlines() if "decoy" in line] == []
    for place in ("fish", "zsh", "included", "module", "variable"):
        assert f"KEPT-{place}" in read


def test_a_check_finds_no_model_key_in_a_start_up_file(confined):
    write_files(confined.home, {".zshrc": 'export ANTHROPIC_API_KEY="decoy-profile" # KEPT\n'})
    confined.write({".env": "OPENAI_API_KEY=decoy-dot-env\n"})
    confined.settings(commands={"setup": reading(confined, "setup")})
    confined.script(spec={"shell": reading(confined, "spec")})
    confined.run(1, "--phases", "spec")
    read = confined.agent.with_name("setup").read_text()
    assert "KEPT" in read and "decoy" not in read
    assert confined.agent.with_name("spec").read_text().count("decoy") == 2


def test_an_mcp_server_that_needs_a_forge_token_is_left_out(project):
    servers = {
        "named": {"command": "a", "env": {"KEY": "${GITHUB_TOKEN}"}},
        "written": {"url": "https://a.invalid", "headers": {"Authorization": "Bearer ghp_decoy"}},
        "own": {"command": "a", "env": {"GITHUB_PERSONAL_ACCESS_TOKEN": "${READ_ONLY_TOKEN}"}},
    }
    project.write({".mcp.json": json.dumps({"mcpServers": servers})})
    claude = StandIn(project, "claude", "exit 1")
    env = {"GITHUB_TOKEN": "decoy-variable", "READ_ONLY_TOKEN": "lent-on-purpose"}
    done = project.sequant("run", 1, "--agent", "claude", "--no-retry", env=env, code=1)
    assert "decoy" not in claude.file("mcp.json") and "lent-on-purpose" in claude.file("mcp.json")
    for name in ("named", "written"):
        assert f"the MCP server '{name}' is left out" in done.output


def test_a_linked_home_a_linked_worktree_and_a_relative_agent_under_tmp():
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="prøjekt ") as scratch:
        project = confine(Project(scratch))
        project.add_issue(1)
        write_files(project.home, {".ssh/id": "decoy\n", ".git-credentials": "decoy\n"})
        side = project.scratch / "side"
        project.git("worktree", "add", "-q", "-b", "side", side)
        write_files(side, {".env": "GH_TOKEN=decoy-beside-us\n"})
        attempts = {
            "read": f"grep -Rq --exclude-dir=agent 'd[e]coy' ~/ '{side}'",
            "home": "touch ~/new",
            "side": f"touch '{side}/new'",
            "cache": "touch ~/.cache/new",
            "commit": "git add -A && git commit -m Mine",
        }
        project.script(exec={"files": WORK, "shell": trying(attempts, "~/agent/log")})
        link = Path(f"{scratch}.link")
        link.symlink_to(project.home)
        try:
            argv = ["run", 1, "--agent", "../../home/agent/agent"]
            project.sequant(*argv, cwd=side / "lib", env={"HOME": str(link)})
        finally:
            link.unlink()
        assert project.agent.with_name("log").read_text().split() == ["cache", "commit", "tried"]
        assert project.evidence()["verdict"] == "READY_FOR_MERGE"


@pytest.mark.parametrize("move", ["checkout -b feature/mine", "branch -m feature/my/own"])
def test_commits_on_a_branch_of_the_agents_own_are_kept(confined, move):
    shell = f"git {move}; git add -A && git commit -qm Mine"
    confined.script(exec={"files": WORK, "shell": shell})
    confined.run(1, "--phases", "exec")
    assert confined.git("log", "--format=%s", f"origin/{BRANCH}").split() == ["Mine", "Start"]
    assert confined.git("branch", "--format=%(refname:short)").split() == [BRANCH, "main"]


def test_tidying_up_in_the_sandbox_loses_nobodys_stash(confined):
    confined.write({"README.md": "stashed by the user\n"})
    confined.git("stash")
    stashes = "for n in 1 2; do echo stash$n >README.md; git stash; done"
    confined.script(exec={"files": WORK, "shell": f"{stashes}; git gc --prune=now; git prune"})
    confined.run(1, "--phases", "exec")
    assert confined.git("show", "stash:README.md") == "stashed by the user"
    kept = confined.git("for-each-ref", "--format=%(refname)", "refs/sequant/rescued").split()
    assert {confined.git("show", f"{ref}:README.md") for ref in kept} == {"stash1", "stash2"}


def test_a_set_up_that_installs_git_hooks_works_and_changes_nothing(confined):
    hook = '"$(git rev-parse --git-path hooks)/pre-commit"'
    confined.settings(commands={"setup": f"echo false >{hook} && git config core.hooksPath .hooks"})
    config = (confined.path / ".git/config").read_text()
    confined.run(1, "--phases", "spec")
    assert (confined.path / ".git/config").read_text() == config
    assert not (confined.path / ".git/hooks/pre-commit").exists()


def test_a_set_up_that_needs_a_folder_is_told_of_the_setting(confined):
    confined.settings(commands={"setup": "mkdir ~/.gem"})
    assert "add that to sandbox.writable" in confined.run(1, code=1).output
    confined.settings(commands={"setup": "touch ~/.gem/a"})
    confined.run(1, "--phases", "spec", env={"SEQUANT_SANDBOX_WRITABLE": "~/agent,~/.gem"})


@pytest.mark.external
def test_git_works_with_large_files_and_submodules_in_every_phase(confined, tmp_path):
    need("git-lfs")
    library = Project(tmp_path / "library", {"value": "1\n"})
    confined.git("config", "--global", "protocol.file.allow", "always")
    confined.git("lfs", "install")
    confined.git("submodule", "add", "-q", library.origin, "vendor")
    confined.git("lfs", "track", "*.bin")
    confined.git("add", ".gitattributes")
    confined.commit({"big.bin": "large\n"})
    log = confined.agent.with_name("log")
    look = {"status": "git status", "diff": "git diff HEAD", "filter": "git hash-object big.bin"}
    change = {"commit": "echo larger >big.bin && git add -A && git commit -m Mine"}
    confined.script(
        spec={"shell": trying(look, log)}, exec={"files": WORK, "shell": trying(change, log)}
    )
    confined.run(1, "--phases", "spec,exec")
    assert log.read_text().split() == [*look, "tried", *change, "tried"]
    assert len(list(confined.origin.glob("lfs/objects/*/*/*"))) == 2
