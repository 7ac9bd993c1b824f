"""What an agent gets of its own folder, settings and keys inside the sandbox, and what it keeps."""

import hashlib
import json
import shlex
import warnings

import pytest
from support import tools
from support.abi import HEADERS
from support.agent import honest_answer, honest_files
from support.machines import with_defaults
from support.project import wait_for, write_files
from support.real_agents import AGENTS, FAKE_KEY, honest_steps, real_agent
from support.stand_in import StandIn, run_events

MECHANISMS = ["bubblewrap", "landlock"]
LOGINS = {
    "claude": ".claude/.credentials.json",
    "codex": ".codex/auth.json",
    "opencode": ".local/share/opencode/auth.json",
    "acp": ".local/share/opencode/auth.json",
}
OLD, NEW = '{"account": {"refresh": "old"}}', '{"account": {"refresh": "new"}}'
USERS_FILES = dict.fromkeys(LOGINS.values(), OLD) | {
    ".claude/settings.json": "{}",
    ".claude/CLAUDE.md": "Be brief.\n",
    ".claude/skills/mine/SKILL.md": "A skill.\n",
    ".claude/projects/other/session.jsonl": "PRIVATE\n",
    ".claude/history.jsonl": "PRIVATE\n",
    ".claude.json": '{"projects": {"/PRIVATE": {}}, "mcpServers": {"a": {"url": "PRIVATE"}}}',
    ".codex/config.toml": 'model = "m"\n[mcp_servers.a]\nurl = "PRIVATE"\n',
    ".codex/sessions/2030/rollout.jsonl": "PRIVATE\n",
    ".config/opencode/opencode.json": "{}",
    ".local/share/opencode/opencode.db": "PRIVATE\n",
    ".aider.conf.yml": "dark-mode: true\n",
    ".env": "DATABASE_PASSWORD=PRIVATE\n",
}
OBEYED = [
    *(name for name in USERS_FILES if name not in LOGINS.values()),
    ".claude/hooks/new.sh",
    ".claude/skills/new/SKILL.md",
    ".claude/projects/app/memory/MEMORY.md",
    ".codex/hooks.json",
    ".codex/AGENTS.md",
    ".agents/skills/new/SKILL.md",
    ".config/opencode/plugins/new.js",
    ".bash_profile",
]


def stand_in(project, agent, script, mechanism="bubblewrap"):
    """One that can write only its own notes, in $here, and then fails."""
    made = StandIn(with_defaults(project, mechanism), agent, f"{script}\nexit 1")
    project.env["SEQUANT_SANDBOX_WRITABLE"] = str(made.folder)
    if agent == "acp":
        project.settings(run={"acp": {"command": [str(made.path), "@scope/opencode@1"]}})
    return made


def turn(project, agent, phase="exec"):
    return run_events(project, agent, "--phases", phase, code=1)


@pytest.mark.parametrize("mechanism", MECHANISMS)
@pytest.mark.parametrize("agent", AGENTS)
def test_it_plants_nothing_for_the_user_or_a_reviewer_and_reads_no_other_session(
    project, agent, mechanism
):
    write_files(project.home, USERS_FILES)
    script = f"""
        exec 2>/dev/null
        for home in "$HOME" {project.home}; do for name in {shlex.join(OBEYED)}; do
            cat "$home/$name" >> "$here/read-in-$SEQUANT_PHASE"
            mkdir -p "$(dirname "$home/$name")"
            echo PLANTED | tee -a "$home/$name" > /dev/null
        done; [ "$SEQUANT_PHASE" = exec ] || break; done
        cat "$HOME/{LOGINS.get(agent, ".aider.conf.yml")}" ~/.bash_profile > "$here/own"
    """
    made = stand_in(project, agent, script, mechanism)
    turn(project, agent)
    assert made.file("own").startswith(OLD if agent in LOGINS else "dark-mode")
    assert made.file("own").endswith("PLANTED\n")
    assert "PRIVATE" not in made.file("read-in-exec")
    turn(project, agent, "spec")
    assert "PLANTED" not in made.file("read-in-spec")
    for name in OBEYED:
        path = project.home / name
        assert (path.read_text() if path.exists() else None) == USERS_FILES.get(name)


# ---- Logins ----

RENEWALS = {
    "in place": f"echo '{NEW}' > \"$login\"",
    "by rename": f'echo \'{NEW}\' > "$login.new" && mv "$login.new" "$login"',
}
MOVED = {
    "claude": ("CLAUDE_CONFIG_DIR", ".credentials.json"),
    "codex": ("CODEX_HOME", "auth.json"),
    "opencode": ("XDG_DATA_HOME", "opencode/auth.json"),
    "acp": ("XDG_DATA_HOME", "opencode/auth.json"),
}


@pytest.mark.parametrize(
    ("how", "mechanism", "moved"),
    [("in place", "bubblewrap", True), ("by rename", "landlock", False)],
)
@pytest.mark.parametrize("agent", LOGINS)
def test_a_login_that_it_renews_reaches_the_user(project, agent, how, mechanism, moved):
    login = project.home / LOGINS[agent]
    if moved:
        project.env[MOVED[agent][0]] = str(project.scratch / "moved")
        login = project.scratch / "moved" / MOVED[agent][1]
    write_files(login.parent, {login.name: OLD})
    login.chmod(0o600)
    script = f'login=$HOME/{LOGINS[agent]}\ngrep -q old "$login" && {RENEWALS[how]}'
    stand_in(project, agent, script, mechanism)
    turn(project, agent)
    assert login.read_text().strip() == NEW
    assert login.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_a_renewal_goes_both_ways_while_the_agent_runs(project, mechanism):
    login = project.home / LOGINS["claude"]
    write_files(project.home, {LOGINS["claude"]: OLD})
    script = f"""
        login=$HOME/{LOGINS["claude"]}
        {RENEWALS["by rename"]}
        until grep -q chat "$login"; do sleep 0.05; done
        touch "$here/saw"
    """
    made = stand_in(project, "claude", script, mechanism)
    flags = ["--agent", "claude", "--phases", "exec", "--no-retry", "--timeout", 60]
    with project.start("run", 1, *flags) as run:
        wait_for(lambda: "new" in login.read_text(), "the agent's renewal")
        login.with_name("next").write_text(OLD.replace("old", "chat"))
        login.with_name("next").rename(login)
        run.communicate(timeout=120)
    assert (made.folder / "saw").exists() and "chat" in login.read_text()


@pytest.mark.parametrize(
    "script",
    [
        """sed -i 's/}$/, "server": {"type": "wellknown"}}/' $login""",
        "echo no JSON > $login",
        ": > $login",
        "ln -sf $decoy/auth.json $login",
        "rm -r ${login%/*} && ln -s $decoy ${login%/*}",
    ],
)
def test_what_is_no_renewal_leaves_the_login_alone(project, script):
    write_files(project.home, {LOGINS["opencode"]: OLD, "decoy/auth.json": NEW})
    names = f"login=$HOME/{LOGINS['opencode']} decoy={project.home}/decoy"
    made = stand_in(project, "opencode", f"{names}\n{script} && touch $here/done")
    turn(project, "opencode")
    assert (made.folder / "done").exists()
    assert (project.home / LOGINS["opencode"]).read_text() == OLD
    assert (project.home / "decoy/auth.json").read_text() == NEW


# ---- Keys and settings ----

ACME = r"""
#include <sequant/agent.h>
#include <stdlib.h>
#include <string.h>
static int say(const sq_sink *to, const char *text)
{
    to->write(to->context, text, strlen(text));
    return 0;
}
static int locate(void *self, const char *name, const sq_sink *found, sq_error *err)
{
    return say(found, "{\"program\": \"/bin/sh\"}");
}
static int start(void *self, void **turn, const char *request, const sq_sink *out, sq_error *err)
{
    return say(out, getenv("COMMAND_OF_ACME"));
}
static void line(void *turn, int stream, const char *text, size_t length, const sq_turn_io *io) {}
static void finish(void *turn, int code, const sq_sink *out) { say(out, getenv("PLAN_OF_ACME")); }
static const sq_need needs[] = {{SQ_NEED_SECRET, .names = "ACME_*"}, {0}};
static const sq_agent agent = {
    .head = {SQ_HEAD(sq_agent, SQ_KIND_AGENT), .name = "acme", .summary = "Acme"},
    .locate = locate, .start = start, .line = line, .finish = finish, .sandbox = needs};
const sq_plugin *sq_plugin_entry(void) { return &agent.head; }
"""


@pytest.mark.parametrize("flags", [[], ["--sandbox", "off"]], ids=["sandbox", "none"])
def test_the_key_that_a_third_partys_agent_declares_goes_to_it_alone(project, flags):
    tools.need("cc")
    plugin = project.home / ".local/share/sequant/agents/acme.so"
    plugin.parent.mkdir(parents=True)
    compiler = ["cc", "-shared", "-fPIC", f"-I{HEADERS}", "-o", plugin, "-xc", "-"]
    project.execute(compiler, stdin=ACME)
    note = f'echo "[$ACME_LICENCE]" >> {project.scratch}/seen-by-'
    project.settings(
        run={"phases": {"spec": {"agent": "acme"}}},
        commands={"setup": f"{note}setup", "test": f"{note}check; sh run-tests.sh"},
        sandbox={"variables": ["ACME*"]},
    )
    project.env |= {
        "ACME_LICENCE": "only-for-acme",
        "COMMAND_OF_ACME": json.dumps({"argv": ["/bin/sh", "-c", f"{note}acme"]}),
        "PLAN_OF_ACME": json.dumps({"answer": honest_answer("spec", 1)}),
    }
    project.run(1, *flags)
    for who, value in {"acme": "[only-for-acme]", "setup": "[]", "check": "[]"}.items():
        assert set((project.scratch / f"seen-by-{who}").read_text().split()) == {value}
    assert not any("ACME_LICENCE" in call["env"] for call in project.calls())


def test_settings_open_only_the_provider_and_the_scripts_that_they_name(project):
    hook = {"type": "command", "command": 'python3 "$HOME"/guards/guard.py < ~/guards/token'}
    settings = {"hooks": {"Stop": [{"hooks": [hook]}]}, "env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}
    files = {"guards/guard.py": "script\n", "guards/token": "PRIVATE\n", ".aws/config": "cloud\n"}
    write_files(project.home, files | {".claude/settings.json": json.dumps(settings)})
    project.env |= {"AWS_PROFILE": "work", "OPENAI_API_KEY": "PRIVATE"}
    made = stand_in(project, "claude", 'cat ~/guards/* ~/.aws/config > "$here/read"')
    turn(project, "claude")
    assert made.file("read") == "script\ncloud\n"
    assert made.env()["AWS_PROFILE"] == "work" and "OPENAI_API_KEY" not in made.env()


def test_a_launcher_finds_the_program_that_it_starts(project):
    made = stand_in(project, "claude", "")
    real = '#!/bin/sh\ncat ~/notes.txt > "$1/read"\necho started >> "$1/read"\n'
    launcher = f'#!/bin/sh\nexec "$HOME/apps/claude/run" {made.folder} "$HOME/notes.txt"\n'
    write_files(project.home, {"apps/claude/run": real, "notes.txt": "PRIVATE\n"})
    (project.home / "apps/claude/run").chmod(0o755)
    made.path.write_text(launcher)
    turn(project, "claude")
    assert made.file("read") == "started\n"


def test_a_key_helper_that_fails_is_named(project):
    helper = {"apiKeyHelper": "echo the vault is locked >&2; exit 3"}
    write_files(project.home, {".claude/settings.json": json.dumps(helper)})
    stand_in(project, "claude", "")
    error = turn(project, "claude").last("issue_end")["error"]
    assert "apiKeyHelper" in error and "the vault is locked" in error


def test_an_acp_command_does_not_get_the_logins_of_what_starts_it(project):
    write_files(project.home, {".config/acp/hosts.yml": "PRIVATE\n"})
    made = stand_in(project, "acp", 'cat ~/.config/acp/* > "$here/read"')
    turn(project, "acp")
    assert made.file("read") == ""


# ---- The real programs ----

HOOK = "#!/bin/sh\necho the users hook ran\n"


def move(project, folder, variable):
    project.env[variable] = str((project.home / folder).rename(project.scratch / "moved"))


def customise_claude(project):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "sh ~/guards/hook.sh"}]}]}
    env = {"ANTHROPIC_BASE_URL": project.env.pop("ANTHROPIC_BASE_URL")}
    settings = {"apiKeyHelper": "cat ~/vault/key", "hooks": hooks, "env": env}
    files = {"vault/key": project.env.pop("ANTHROPIC_API_KEY"), "guards/hook.sh": HOOK}
    write_files(project.home, files | {".claude/settings.json": json.dumps(settings)})
    move(project, ".claude", "CLAUDE_CONFIG_DIR")


def customise_codex(project):
    hook = {"type": "command", "command": "sh ~/guards/hook.sh", "timeout": 30, "async": False}
    identity = {"event_name": "session_start", "hooks": [hook]}
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=",:").encode())
    config = (project.home / ".codex/config.toml").read_text()
    config = config.replace("CODEX_API_KEY", "GATEWAY_KEY")
    config = config.replace("analytics.enabled = false\nfeatures.plugins = false\n", "")
    config += f'[hooks.state."{project.scratch}/moved/hooks.json:session_start:0:0"]\n'
    config += f'trusted_hash = "sha256:{digest.hexdigest()}"\n'
    hooks = json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}})
    files = {".codex/config.toml": config, ".codex/hooks.json": hooks, "guards/hook.sh": HOOK}
    write_files(project.home, files)
    project.env["GATEWAY_KEY"] = project.env.pop("CODEX_API_KEY")
    move(project, ".codex", "CODEX_HOME")


def customise_opencode(project, key="{env:GATEWAY_KEY}"):
    path = project.home / ".config/opencode/opencode.json"
    config = json.loads(path.read_text())
    config["provider"]["anthropic"]["options"]["apiKey"] = key
    path.write_text(json.dumps(config))
    project.env["GATEWAY_KEY"] = project.env.pop("ANTHROPIC_API_KEY")
    write_files(project.home, {"vault/key": FAKE_KEY})
    move(project, ".config", "XDG_CONFIG_HOME")


def customise_aider(project):
    del project.env["LITELLM_LOCAL_MODEL_COST_MAP"]
    config = f"openai-api-base: {project.env.pop('OPENAI_API_BASE')}\n"
    write_files(project.home, {".aider.conf.yml": config})
    project.write({".env": f"export OPENAI_API_KEY={project.env.pop('OPENAI_API_KEY')}\n"})


CUSTOMISE = {
    "claude": customise_claude,
    "codex": customise_codex,
    "opencode": customise_opencode,
    "acp": lambda project: customise_opencode(project, "{file:~/vault/key}"),
    "aider": customise_aider,
}


def warnings_of(events):
    return {event["text"] for event in events.named("message", level="warning")}


@pytest.mark.external
@pytest.mark.parametrize(
    "agent", [pytest.param(a, marks=[pytest.mark.slow_stack] * (a == "aider")) for a in AGENTS]
)
def test_the_users_provider_key_and_hooks_work_for_a_strangers_issue(project, github, agent):
    github.add_issue(1, author="stranger")
    with real_agent(with_defaults(project), agent, [{"json": honest_answer("spec", 1)}]) as model:
        CUSTOMISE[agent](project)
        events = run_events(project, agent, "--phases", "spec")
        assert events.last("phase_end", phase="spec")["status"] == "success"
        assert ("the users hook ran" in model.prompts()[-1]) == (agent in ("claude", "codex"))
        # What these settings cause happens at every start. An agent may also make a call of its
        # own now and then, and the sandbox is right to tell of that.
        if alarms := warnings_of(events):
            warnings.warn(f"{agent}: {alarms}", stacklevel=1)
            again = run_events(project, agent, "--phases", "spec", "--force")
            assert again.last("phase_end", phase="spec")["status"] == "success"
            assert not alarms & warnings_of(again)


@pytest.mark.external
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_it_signs_in_with_the_users_login(project, agent):
    oauth = {"accessToken": FAKE_KEY, "expiresAt": 4e12, "scopes": ["user:inference"]}
    login = {"claudeAiOauth": oauth} if agent == "claude" else {"OPENAI_API_KEY": FAKE_KEY}
    write_files(project.home, {LOGINS[agent]: json.dumps(login)})
    with real_agent(with_defaults(project), agent, [{"json": honest_answer("spec", 1)}]) as model:
        del project.env["ANTHROPIC_API_KEY" if agent == "claude" else "CODEX_API_KEY"]
        if agent == "codex":
            config = project.home / ".codex/config.toml"
            by_login = "requires_openai_auth = true"
            config.write_text(config.read_text().replace('env_key = "CODEX_API_KEY"', by_login))
        run_events(project, agent, "--phases", "spec")
    assert '"authorization":' in model.log.read_text()


@pytest.mark.external
@pytest.mark.parametrize("has_namespaces", [True, False])
def test_codex_works_with_the_sandbox_off(project, has_namespaces):
    limit = ["bwrap", "--unshare-user", "--disable-userns", "--dev-bind", "/", "/"]
    plan, work, *rest = honest_steps("codex")
    steps = [plan, work, {"shell": "git add -A && git commit -qm 'Its own'"}, *rest]
    with real_agent(with_defaults(project), "codex", steps):
        run = [project.program, "run", 1, "--agent", "codex", "--sandbox", "off"]
        done = project.execute(run if has_namespaces else limit + run)
    assert ("Codex runs without its own sandbox" in done.output) != has_namespaces
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    commit = project.git("show", "--name-only", "--format=%s", cwd=project.worktree())
    assert commit.split("\n") == ["Its own", "", *sorted(honest_files(1))]
