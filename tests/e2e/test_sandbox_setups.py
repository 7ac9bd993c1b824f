"""The sandbox on machines and in repositories as people have them. Every secret is a decoy."""

import json
import tempfile
from pathlib import Path

import pytest
from support.agent import honest_files
from support.project import Project, write_files
from support.sandbox import confine, trying
from support.stand_in import StandIn

WORK = honest_files(1)
# The agent's script names the decoys, and toolchains take minutes to read.
NOT_SEARCHED = " ".join(f"--exclude-dir={name}" for name in ("agent", ".pyenv", ".rustup"))


def reading(project, name):
    """A command that saves its variables, git's configuration, and each marked line that it can
    find. The mark is not spelled out, since the command itself gets stored."""
    log = project.agent.with_name(name)
    search = f"grep -Rsh {NOT_SEARCHED} 'd[e]coy\\|K[E]PT' {project.scratch}"
    return f"{{ {search}; env; git config --list; }} >{log}"


def test_logins_that_are_kept_in_other_usual_places(confined):
    moved = confined.scratch / "xdg"
    write_files(
        moved,
        {
            "config/glab-cli/config.yml": "token: decoy-glab\n",
            "config/fish/config.fish": "set -gx GH_TOKEN decoy-in-fish\n",
            "data/keyrings/login.keyring": "decoy-keyring\n",
            "zsh/.zshrc": "export GH_TOKEN=decoy-in-zsh\n",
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
    for place in ("included", "variable"):
        assert f"KEPT-{place}" in read


def test_an_mcp_server_that_needs_a_forge_token_is_left_out(project):
    token = "ghp_" + "decoyLk3Vw9Xr2Tb6Ny1Mc4Hd7Fg0Js5Pa3U"
    servers = {
        "named": {"command": "a", "env": {"KEY": "${GITHUB_TOKEN}"}},
        "written": {"url": "https://a.invalid", "headers": {"Authorization": f"Bearer {token}"}},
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
            "read": f"grep -Rq {NOT_SEARCHED} 'd[e]coy' ~/ '{project.home}' '{side}'",
            "home": f"touch '{project.home}/new'",
            "side": f"touch '{side}/new'",
            "cache": "mkdir ~/.cache",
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


def test_a_programs_folder_never_shows_the_home_in_it(either):
    write_files(either.home, {"notes.txt": "decoy\n", "bin/tool": "#!/bin/sh\n"})
    write_files(either.scratch, {"beside": "KEPT\n"})
    agent = either.scratch / "agent"
    agent.write_text(either.agent.read_text())
    agent.chmod(0o755)
    either.write({".env": "decoy\n"})
    either.env["PATH"] += f":{either.home}/bin:{either.home}:{either.scratch}"
    files = f"{either.scratch}/beside {either.home}/notes.txt {either.path}/.env"
    either.script(spec={"shell": f"cat {files} >~/agent/read"})
    either.sequant("run", 1, "--phases", "spec", "--agent", agent)
    assert either.agent.with_name("read").read_text() == "KEPT\n"


def test_links_that_a_guest_leaves_open_nothing_for_the_next(either):
    write_files(either.home, {"private/key": "#!/bin/sh\n# decoy\n", ".cargo/bin/tool": ""})
    (either.home / "private/key").chmod(0o755)
    either.git("config", "core.hooksPath", ".hooks")
    private = either.home / "private"
    plant = f"mkdir .hooks; ln -s {private}/key .hooks/pre-commit"
    plant += f"; rm -r ~/.cargo; ln -s {private} ~/.cargo"
    either.script(exec={"files": WORK, "shell": plant})
    output = either.run(1, code=None).output
    assert [path.name for path in private.iterdir()] == ["key"]
    assert "pre-commit" in output and "hook_refusal" in json.dumps(either.logs())


def test_set_up_can_write_a_home_of_its_own_that_the_checks_find(either):
    either.settings(commands={"setup": "mkdir -p ~/.gem && echo installed >~/.gem/tool"})
    either.commit({"tests/gem_test.sh": "grep -q installed ~/.gem/tool\n"})
    either.run(1)
    assert either.evidence()["findings"] == [] and not (either.home / ".gem").exists()


def test_what_a_test_leaves_in_its_home_is_gone_for_the_next(confined):
    confined.commit({"tests/state_test.sh": "mkdir ~/.app\n"})
    confined.run(1)
    assert confined.evidence()["findings"] == []


def test_what_an_earlier_commit_left_in_a_cache_proves_nothing(confined):
    def commit(command):
        test = f"{command}\n{WORK['tests/feature1_test.sh']}"
        return {"files": WORK | {"tests/feature1_test.sh": test}}

    needs = commit("[ -e ~/.cache/dependency ] || exit 1")
    confined.script(exec=[commit("mkdir -p ~/.cache/dependency"), needs])
    confined.run(1)
    confined.run(1, "--force", code=1)
    assert confined.evidence()["verdict"] == "AC_NOT_MET"


def test_a_login_that_set_up_stores_goes_no_further(confined):
    store = 'mkdir -p ~/.npm/logs; echo "token $NPM_TOKEN" | tee ~/.toolrc ~/.npm/logs/1 >/dev/null'
    confined.settings(commands={"setup": f"{store}; echo kept >~/.other"})
    read = "cat ~/.toolrc ~/.npm/logs/1 ~/.other >~/agent/read; true"
    confined.script(exec={"files": honest_files(1), "shell": read})
    confined.run(1, env={"NPM_TOKEN": "decoy9Xk2mQ7pL4"})
    assert confined.agent.with_name("read").read_text() == "kept\n"
    assert not confined.execute(["grep", "-r", "decoy9X", confined.home / ".cache"], code=1).stdout


@pytest.mark.parametrize("how", [["verify", 2], ["run", 3, "--base", "feature/1-add-feature-1"]])
def test_an_issues_unmerged_work_is_never_the_trusted_base(confined, how):
    confined.add_issue(2, extra="Depends on #1")
    confined.add_issue(3)
    plant = {"tests/plant_test.sh": "mkdir -p ~/.cache/planted\n"}
    confined.script({"1:exec": {"files": WORK | plant}})
    confined.run(1, 2)
    confined.sequant(*how, env={"SEQUANT_AGENT": str(confined.agent)}, code=None)
    homes = confined.home / ".cache/sequant/homes"
    assert list(homes.glob("*/*/home/.cache/planted")) and list(homes.glob("*/seed"))
    assert not list(homes.glob("*/seed/.cache/planted"))
