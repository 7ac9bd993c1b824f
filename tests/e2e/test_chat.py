"""Working from an agent's chat: `sequant phase`, the skills, the plugin and opencode's shim."""

import json
import os
import re

import pytest
import yaml
from support import real_agents, tools
from support.agent import honest_answer, honest_files
from support.project import Project, write_files

pytestmark = pytest.mark.long

PLUGIN = tools.ROOT / "contrib/claude-plugin"
SKILLS = {path.parent.name: path.read_text() for path in PLUGIN.glob("skills/*/SKILL.md")}


def prompt(project, phase, *args, **options):
    return project.sequant("phase", phase, *(args or ["1"]), "--prompt", **options).stdout


def answer(project, phase, *args, changes=None, **options):
    text = json.dumps(honest_answer(phase, 1) | (changes or {}))
    argv = ["phase", phase, *(args or ["1"]), "--answer", "-"]
    return project.sequant(*argv, stdin=text, **options).output


def implement(project, files=None):
    worktree = re.search(r"Worktree: (.*)", prompt(project, "exec"))[1]
    write_files(project.scratch / worktree, files or honest_files(1))
    return answer(project, "exec")


def essence(project):
    """The evidence, without what differs between two repositories or two moments."""
    evidence = project.evidence()
    keys = ["id", "text", "kind", "status", "command", "before", "after"]
    criteria = [{key: row.get(key) for key in keys} for row in evidence["criteria"]]
    tree = project.git("rev-parse", f"{evidence['commit']}^{{tree}}")
    return evidence["verdict"], criteria, evidence["findings"], tree


@pytest.fixture
def headless(tmp_path):
    twin = Project(tmp_path / "twin")
    twin.add_issue(1)
    twin.run("1")
    return twin


def test_a_chat_gets_the_same_prompts_and_evidence_as_a_headless_run(project, headless):
    # Only the headless planner has a copy to work in, and is told so.
    opening = headless.calls("spec")[0]["prompt"].partition("This folder is your own copy")[0]
    assert len(opening) > 100 and f"{opening}Change no file." in prompt(project, "spec")
    answer(project, "spec")
    implement(project)
    assert "proven" in prompt(project, "qa")
    assert "Verdict: READY_FOR_MERGE" in answer(project, "qa")
    assert essence(project) == essence(headless)
    assert project.state()["status"] == "ready_for_merge" and "AC-1" in project.pull()


def test_the_host_still_catches_a_false_claim_and_a_chat_can_repair_it(project):
    implement(project, honest_files(1) | {"lib/feature1.sh": "feature1() {\n    echo 2\n}\n"})
    assert "review it first" in project.sequant("phase", "loop", "1", "--prompt", code=1).stderr
    prompt(project, "qa")
    said = answer(project, "qa", code=1)
    assert "Verdict: AC_NOT_MET" in said and "AC-1 failed" in said
    assert "feature1_test.sh" in prompt(project, "loop")
    write_files(project.worktree(), honest_files(1))
    answer(project, "loop", changes={"checks": "none"}, code=1)
    answer(project, "loop")
    prompt(project, "qa")
    assert "Verdict: READY_FOR_MERGE" in answer(project, "qa")


def test_a_plan_approved_in_chat_carries_into_a_run(project):
    project.add_issue(1, labels="security, complex")
    prompt(project, "spec")
    said = answer(project, "spec", changes={"plan": "Use the purple approach."})
    assert "also calls for the phase security-review" in said and "phase loop" not in said
    project.run("1", "--phases", "exec,qa")
    assert [call["phase"] for call in project.calls()] == ["exec", "qa"]
    assert "purple approach" in project.calls("exec")[0]["prompt"]
    assert "also calls for the phase security-review" in prompt(project, "verify")


def test_a_malformed_answer_is_refused_with_the_reason_and_loses_nothing(project):
    prompt(project, "exec")
    write_files(project.worktree(), honest_files(1))
    assert "checks" in answer(project, "exec", changes={"checks": "none"}, code=1)
    assert "empty" in project.sequant("phase", "exec", "1", "--answer", "-", code=1).stderr
    answer(project, "exec")
    assert "lib/feature1.sh" in project.git("ls-tree", "-r", project.state()["branch"])


def test_a_review_of_a_commit_that_has_since_changed_does_not_count(project):
    implement(project)
    prompt(project, "qa")
    write_files(project.worktree(), {"lib/feature1.sh": "feature1() {\n    echo 1 # new\n}\n"})
    project.git("commit", "-qam", "More", cwd=project.worktree())
    assert "echo 1 # new" in answer(project, "qa")
    assert project.state()["status"] != "ready_for_merge"


def test_a_pull_request_is_reviewed_against_the_issue_that_it_names(project, github):
    project.git("switch", "-qc", "by-hand")
    project.commit(honest_files(1))
    project.git("switch", "-q", "main")
    pull = str(github.add_pull("by-hand", body="<!-- Fixes #7 -->\n\nFixes #1")["number"])
    said = prompt(project, "qa", "--pull", pull)
    assert "lib/feature1.sh" in said and f"sequant phase qa {pull} --pull {pull} --answer /" in said
    assert "AC-1 unproven: feature1 prints 1" in answer(project, "qa", pull, "--pull", pull)
    assert "feature1 prints 1" in prompt(project, "loop", "--pull", pull)


def test_edits_stay_in_the_worktree_from_a_prompt_until_its_answer(project):
    def may_edit_checkout(session="chat-1"):
        event = {"session_id": session, "tool_name": "Edit", "tool_input": {"file_path": "a"}}
        return project.sequant("hook", stdin=json.dumps(event), code=None).returncode == 0

    project.env["CLAUDE_CODE_SESSION_ID"] = "chat-1"
    prompt(project, "spec")
    assert not may_edit_checkout() and may_edit_checkout("chat-2")
    answer(project, "spec")
    assert may_edit_checkout()
    prompt(project, "exec")
    project.sequant("phase", "--cancel")
    assert may_edit_checkout()


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["spec", "1"], "--prompt"),
        (["spec", "--prompt"], "a phase and an issue"),
        (["spek", "1", "--prompt"], "spec"),
        (["merger", "1", "--prompt"], "sequant merge"),
        (["spec", "9", "--prompt"], "#9"),
        (["spec", "1", "--answer", "gone.json"], "gone.json"),
    ],
)
def test_mistakes_are_named(project, args, words):
    assert words in project.sequant("phase", *args, code=1).output


def test_skills_are_short_and_approve_only_narrow_commands():
    narrow = r"Bash\((sequant \w+|gh (pr (view|checks)|issue list))[ \w-]*( \*)?\)"
    narrow += "|" + re.escape("Edit(.sequant/answers/*)")
    for name, text in SKILLS.items():
        head = yaml.safe_load(text.split("---\n")[1])
        assert head["name"] == name and len(text) < 2000
        rules = head["allowed-tools"].split(", ") if "allowed-tools" in head else []
        assert all(re.fullmatch(narrow, rule) for rule in rules), name


def test_skills_name_only_commands_and_flags_that_exist(project):
    uses = set(re.findall(r"`sequant ([a-z]+)([^`]*)`", "".join(SKILLS.values())))
    helps = {command: project.sequant(command, "--help").stdout for command, _ in uses}
    phases = project.sequant("plugins").stdout
    for command, rest in uses:
        for word in re.findall(r"(?<= )(?:--)?[a-z][a-z-]+(?= |$)", rest):
            assert word in helps[command] or (command == "phase" and word in phases), (
                command,
                word,
            )


def test_the_plugin_has_the_programs_version(project):
    plugin = json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())
    assert plugin["version"] in project.sequant("--version").stdout


def test_the_opencode_shim_offers_the_skills_and_asks_the_hook(project):
    tools.need("node")
    project.sequant("init", "--agent", "opencode")
    shim = (project.path / ".opencode/plugins/sequant.js").read_text()
    driver = """
        const hooks = await Sequant({ directory: process.cwd(), worktree: process.cwd() });
        const config = {};
        await hooks.config(config);
        const judge = (tool, args) =>
          hooks['tool.execute.before']({ tool }, { args }).then(() => '', (error) => error.message);
        const said = [await judge('bash', { command: 'ls' })];
        said.push(await judge('read', { filePath: '.env' }));
        console.log(JSON.stringify({ config, said }));
    """
    env = {"SEQUANT_PROGRAM": str(project.program)}
    done = project.execute(["node", "--input-type=module"], stdin=shim + driver, env=env)
    result = json.loads(done.stdout)
    assert result["config"]["command"].keys() == SKILLS.keys()
    assert "sequant phase spec" in result["config"]["command"]["spec"]["template"]
    assert result["said"][0] == "" and "credentials" in result["said"][1]


def claude(project, *args, steps=({"text": "Hello."},)):
    """Runs the real Claude Code against a scripted model; returns all that the model was sent."""
    with (
        real_agents.scripted_model(project.scratch, steps) as model,
        real_agents.refusing_proxy() as proxy,
    ):
        env = real_agents.agent_env("claude", project.home, model.url, proxy)
        env["PATH"] = f"{project.program.parent}{os.pathsep}{project.env['PATH']}"
        project.execute([real_agents.program("claude"), *args], env=env)
        return (model.prompts() or [""])[-1]


def write(path, content):
    return {"tool": "Write", "input": {"file_path": str(path), "content": content}}


def follow_skill(project, phase, *flags, work=()):
    file = project.path / f".sequant/answers/1-{phase}.json"
    steps = [{"shell": f"sequant phase {phase} 1 --prompt"}, *work]
    steps += [write(file, json.dumps(honest_answer(phase, 1)))]
    steps += [{"shell": f"sequant phase {phase} 1 --answer {file}"}, {"text": "Done."}]
    sent = claude(project, "-p", f"/sequant:{phase} 1", *flags, steps=steps)
    assert f"write that JSON object to {file}" in sent and f"{phase} of issue #1: passed" in sent
    return sent


@pytest.mark.external
def test_claude_code_validates_the_plugin(project):
    for manifest in ["plugin.json", "marketplace.json"]:
        claude(project, "plugin", "validate", "--strict", PLUGIN / ".claude-plugin" / manifest)


@pytest.mark.external
def test_claude_code_with_the_plugin_reaches_the_evidence_of_a_headless_run(project, headless):
    claude(project, "plugin", "marketplace", "add", PLUGIN)
    claude(project, "plugin", "install", "sequant@sequant")
    # No flag allows a command or a write here: the skill's own narrow rules have to.
    sent = follow_skill(project, "spec")
    assert "Plan issue N, which is: 1" in sent and "mcp__plugin_sequant" in sent

    stray = project.path / "stray.txt"
    work = [write(project.worktree() / name, text) for name, text in honest_files(1).items()]
    edits = ["--permission-mode", "acceptEdits", "--add-dir", project.worktree()]
    sent = follow_skill(project, "exec", *edits, work=[write(stray, "x"), *work])
    assert "outside this issue's worktree" in sent and not stray.exists()

    assert "Verdict: READY_FOR_MERGE" in follow_skill(project, "qa")
    assert essence(project) == essence(headless)


@pytest.mark.external
def test_the_hook_that_init_writes_really_blocks_in_claude_code(project):
    project.sequant("init")
    steps = [{"shell": "touch ran && git push --force --dry-run origin HEAD:scratch"}]
    steps += [{"shell": "touch allowed"}, {"text": "Done."}]
    sent = claude(project, "-p", "/assess 1", "--allowedTools", "Bash", steps=steps)
    assert "HOOK_BLOCKED: a force push" in sent and "Triage these issues" in sent
    assert (project.path / "allowed").exists() and not (project.path / "ran").exists()
