"""`sequant init`, `sync` and `update`: what they write, and what they leave alone."""

import hashlib
import json
import os
import re

import pytest
from support.project import Project, write_files
from support.tools import ROOT

MANIFEST = ".sequant-manifest.json"
CONSTITUTION = ".claude/memory/constitution.md"
SKILL = ".claude/skills/spec/SKILL.md"
PLUGIN = ROOT / "contrib/claude-plugin"
NODE = {"package.json": '{"scripts": {"test": "node --test"}}\n', "a.test.js": ""}
OLD_SETTINGS = '{\n  // mine\n  "version": "1.0",\n  "run": {\n    "timeout": 99 // short\n  }\n}\n'


@pytest.fixture
def fresh(tmp_path):
    return Project(tmp_path, NODE)


@pytest.fixture
def ready(fresh):
    fresh.sequant("init")
    return fresh


def snapshot(project):
    """Each file's bytes and identity, which a rewrite changes even if the bytes are the same."""
    paths = [p for p in project.path.rglob("*") if ".git" not in p.parts and not p.is_dir()]
    return {
        str(p.relative_to(project.path)): (p.lstat().st_ino, p.exists() and p.read_bytes())
        for p in paths
    }


def written(project, *args, **options):
    before = snapshot(project)
    project.sequant(*args, **options)
    return {name for name, now in snapshot(project).items() if before.get(name) != now}


def read(project, name):
    return (project.path / name).read_bytes().decode()


def sha1(text):
    return hashlib.sha1(text.encode()).hexdigest()


def make_outdated(project, name):
    """As if an earlier Sequant had written it."""
    manifest = json.loads(read(project, MANIFEST))
    manifest["files"][name] = sha1("old\n")
    project.write({name: "old\n", MANIFEST: json.dumps(manifest)})


def marked(body):
    return f"<!-- sequant:agents-md v=2.20.0 h={sha1(body)} -->\n{body}"


def test_init_shows_what_it_found_and_a_second_run_changes_nothing(fresh):
    shown = fresh.sequant("init").stdout
    for row in [r"stack +node", r"test +npm .*test", r"forge +local", r"agent +none"]:
        assert re.search(row, shown), shown
    assert written(fresh, "init") == set()
    assert written(fresh, "sync") == set()
    assert "Nothing to write" in fresh.sequant("sync", "--dry-run").stdout


def test_state_is_ignored_and_the_rest_can_be_committed(ready):
    ready.add_issue(1)
    ready.write({".sequant/state.json": "{}", ".sequant/logs/x": "", ".sequant/prompts/qa.md": ""})
    visible = ready.git("ls-files", "--others", "--exclude-standard", ".sequant").split()
    names = [".gitignore", "issues/1.md", "prompts/qa.md", "settings.json", "settings.schema.json"]
    assert visible == [f".sequant/{name}" for name in names]


def test_the_ignore_rules_can_be_committed_after_a_first_run_too(project):
    project.sequant("locks", "acquire", 1)
    assert ".gitignore" not in project.git("status", "--short")
    project.sequant("init", "--only", "settings")
    assert ".sequant/.gitignore" in project.git("status", "--short")


def test_init_writes_the_plugins_own_files(ready):
    skills = {path.parent.name: path.read_text() for path in PLUGIN.glob("skills/*/SKILL.md")}
    assert len(skills) == 16
    for folder in [".claude", ".agents"]:
        found = (ready.path / folder).glob("skills/*/SKILL.md")
        assert {path.parent.name: path.read_text() for path in found} == skills
    assert read(ready, ".claude/settings.json") == (PLUGIN / "hooks/hooks.json").read_text()
    assert json.loads(read(ready, ".mcp.json")) == json.loads((PLUGIN / ".mcp.json").read_text())


def test_every_commented_setting_works_once_uncommented(ready):
    text = read(ready, ".sequant/settings.json")
    assert '// "timeout": 1800,' in text
    text = re.sub(r'// ("\w+": [^\n]*,)', r"\1", text).replace('"test": "', '"test": "true; ')
    ready.write({".sequant/settings.json": text})
    done = ready.sequant("init")
    assert "true; npm" in done.stdout and done.stderr == ""
    ready.add_issue(1)
    assert "base main" in ready.run(1, "--dry-run").stdout


def test_a_project_of_the_old_tool_keeps_every_setting_and_edit(fresh):
    old_hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": "hooks/pre-tool.sh"}]}
    kept = {
        ".sequant/settings.json": OLD_SETTINGS,
        ".gitignore": ".sequant/\n",
        ".mcp.json": '{"mcpServers": {"sequant": {"command": "npx"}}}',
        ".claude/.local/skills/qa/overrides.md": "mine",
        "AGENTS.md": "mine",
        CONSTITUTION: "mine",
        ".claude/skills/qa/SKILL.md": "mine",
    }
    manifest = {"version": "2.11.0", "stack": "nuxt", "installedAt": "then", "files": {}, "x": 1}
    claude = {"model": "opus", "hooks": {"PreToolUse": [old_hook]}}
    fresh.write(
        kept | {MANIFEST: json.dumps(manifest), ".claude/settings.json": json.dumps(claude)}
    )
    (fresh.path / "scripts/dev").mkdir(parents=True)
    (fresh.path / "scripts/dev/new-feature.sh").symlink_to("../../node_modules/sequant/gone.sh")

    assert "git ignores .sequant/settings.json" in fresh.sequant("init").stdout
    assert "new-feature.sh is a stale link; `sequant worktree new`" in fresh.sequant("sync").stdout
    assert {name: read(fresh, name) for name in kept} == kept
    advice = fresh.sequant("doctor", "--quiet", code=None).stdout
    assert all(fix in advice for fix in ("--only skills", "--only mcp", "pre-tool.sh"))
    merged = json.loads(read(fresh, ".claude/settings.json"))
    assert merged["model"] == "opus" and merged["hooks"]["PreToolUse"][0] == old_hook
    assert len(merged["hooks"]["PreToolUse"]) == 2
    now = json.loads(read(fresh, MANIFEST))
    assert (now["stack"], now["installedAt"], now["x"]) == ("nuxt", "then", 1)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        "// only a comment",
        '{"a": [1, {"mcpServers": "}"}], "b": "\\"", "mcpServers": null}',
        '{\n\t"mcpServers": {\n\t\t"db": {"command": "x"} // ours }\n\t}\n}\n',
        '{"mcpServers": {"db": {"url": "http://x/*"}, /* , */},}',
        '\ufeff{\r\n    "mcpServers": {}\r\n}\r\n',
    ],
)
def test_merging_keeps_comments_and_layout(fresh, text):
    fresh.write({".mcp.json": text})
    fresh.sequant("init", "--only", "mcp")
    merged = read(fresh, ".mcp.json")
    rest = iter(merged)
    assert all(c in rest for c in text.replace("null", "").lstrip("\ufeff")), merged
    assert ("\r" in text) == (merged.count("\n") == merged.count("\r\n"))
    checks = json.loads(fresh.sequant("doctor", "--json", code=None).stdout)["checks"]
    assert any(c["topic"] == "mcp" and c["text"].startswith("sequant") for c in checks), merged
    assert written(fresh, "init", "--only", "mcp") == set()


def test_a_file_that_cannot_be_merged_is_left_alone(fresh):
    broken = {".mcp.json": '{\n"a": oops}', ".claude/settings.json": '{"hooks": []}'}
    fresh.write(broken)
    shown = fresh.sequant("init", "--force").stdout
    assert ".mcp.json: skipped: line 2" in shown and '"hooks" is not an object' in shown
    assert {name: read(fresh, name) for name in broken} == broken


def test_choosing_opencode_edits_one_setting_and_adds_the_shim(fresh):
    shim = ".opencode/plugins/sequant.js"
    fresh.write({".sequant/settings.json": OLD_SETTINGS})
    assert "choose from" in fresh.sequant("init", "--agent", "nobody", code=1).stderr
    assert shim not in written(fresh, "init")
    changed = written(fresh, "init", "--agent", "opencode")
    assert changed == {shim, ".sequant/settings.json", MANIFEST}
    expected = OLD_SETTINGS.replace("99 // short", '99, // short\n    "agent": "opencode"')
    assert read(fresh, ".sequant/settings.json") == expected
    make_outdated(fresh, shim)
    assert written(fresh, "sync") == {shim, MANIFEST}


@pytest.mark.parametrize(
    ("text", "regenerated"),
    [
        (marked("old\n"), True),
        (marked("é" * 100 + "\n").replace("\n", "\r\n"), True),
        (marked("old\n") + "my edit\n", False),
        ("written before the marker existed\n", False),
        (b"\xff not text", False),
    ],
)
def test_agents_md_is_ours_only_while_its_hash_matches(ready, text, regenerated):
    ready.write({"AGENTS.md": text})
    assert written(ready, "update", "--force") == set()
    assert written(ready, "sync", "--force", "--no-agents-md") == set()
    assert ("AGENTS.md: preserved" in ready.sequant("sync", "-d", code=None).stdout) != regenerated
    assert written(ready, "sync") == ({"AGENTS.md"} if regenerated else set())
    ready.sequant("sync", "--force")
    marker, body = (ready.path / "AGENTS.md").read_text().split("\n", 1)
    assert marker.endswith(f" h={sha1(body)} -->") and "- test: `npm" in body


@pytest.mark.parametrize("name", [CONSTITUTION, SKILL])
def test_an_edit_survives_everything_but_force(ready, name):
    ours = read(ready, name)
    make_outdated(ready, name)
    assert written(ready, "sync") == {name, MANIFEST} and read(ready, name) == ours
    ready.write({name: ours.replace("\n", "\r\n")})
    assert "preserved" not in ready.sequant("sync", "--dry-run").stdout
    ready.write({name: ours + "mine\n"})
    for command in [["init"], ["sync"], ["update", "--yes"]]:
        assert written(ready, *command) == set()
    assert written(ready, "sync", "--force") == {name} and read(ready, name) == ours


def test_force_never_touches_settings_or_local_overrides(ready):
    ready.write({".sequant/settings.json": OLD_SETTINGS, ".claude/.local/x.md": "mine"})
    assert written(ready, "init", "--force") == written(ready, "sync", "--force") == set()


def test_an_edited_hook_entry_is_kept_and_not_doubled(ready):
    ours = read(ready, ".claude/settings.json")
    ready.write({".claude/settings.json": ours.replace('"timeout": 90', '"timeout": 5')})
    assert written(ready, "sync") == set()
    ready.sequant("sync", "--force")
    assert read(ready, ".claude/settings.json") == ours


@pytest.mark.parametrize(
    "command",
    [["sync"], ["sync", "--force"], ["sync", "--only", "skills"], ["update", "-y"], ["init"]],
)
def test_a_dry_run_lists_exactly_what_is_then_written(ready, command):
    make_outdated(ready, SKILL)
    ready.write({CONSTITUTION: "mine", "AGENTS.md": marked("old\n")})
    for name in [".mcp.json", ".agents/skills/qa/SKILL.md", ".agents/skills/loop/SKILL.md"]:
        (ready.path / name).unlink()
    (ready.path / ".agents/skills/qa/SKILL.md").mkdir()
    before = snapshot(ready)
    listing = ready.sequant(*command, "--dry-run", code=1).stdout
    assert snapshot(ready) == before
    listed = set(re.findall(r"^(\S+): would be", listing, re.MULTILINE))
    assert SKILL in listed and (".mcp.json" in listed) == ("skills" not in command)
    assert written(ready, *command) == listed
    ready.sequant(*command, "--dry-run", code=0)


@pytest.mark.parametrize("name", [".mcp.json", SKILL, "AGENTS.md", ".sequant/settings.schema.json"])
def test_a_link_is_replaced_and_its_target_left_untouched(ready, name):
    target, link = ready.scratch / "elsewhere", ready.path / name
    target.write_text('{"mine": 1}')
    link.unlink()
    link.symlink_to(target)
    ready.sequant("sync", *(["--force"] if name == "AGENTS.md" else []))
    assert not link.is_symlink() and target.read_text() == '{"mine": 1}'
    assert ('"mine"' in link.read_text()) == (name == ".mcp.json")


def test_nothing_is_written_through_a_linked_folder_or_a_dangling_link(fresh):
    outside = fresh.scratch / "outside"
    outside.mkdir()
    (fresh.path / ".agents").symlink_to(outside)
    (fresh.path / ".mcp.json").symlink_to(outside / "new")
    assert fresh.sequant("init", "--force").stdout.count(".agents is a symlink") == 1
    assert os.listdir(outside) == [] and (fresh.path / ".mcp.json").is_file()


def test_a_directory_in_the_way_is_reported_and_skipped(fresh):
    write_files(fresh.path, {"AGENTS.md/inside": "mine"})
    assert "AGENTS.md is a directory; move it aside" in fresh.sequant("init").stdout
    assert "AGENTS.md is a directory" in fresh.sequant("sync", "-q", "--force").stderr
    assert read(fresh, "AGENTS.md/inside") == "mine" and (fresh.path / SKILL).exists()


def test_update_writes_only_after_a_yes(ready):
    make_outdated(ready, SKILL)
    assert (
        written(ready, "update", code=1) == written(ready, "update", stdin="n\n", code=1) == set()
    )
    assert SKILL in written(ready, "update", stdin="y\n")


def test_the_definition_of_done_follows_the_gates(ready):
    gates = json.loads(ready.sequant("schema").stdout)["properties"]["gates"]["properties"]
    on = {name: gate for name, gate in gates.items() if gate.get("default") is True}
    assert on and all(gate["description"] in read(ready, CONSTITUTION) for gate in on.values())
    name = min(on)
    ready.write({".sequant/settings.json": json.dumps({"gates": {name: False}})})
    ready.sequant("sync")
    assert f"`gates.{name}`" not in read(ready, CONSTITUTION)


def test_mistakes_are_named(fresh):
    assert "run sequant init" in fresh.sequant("sync", code=1).stderr
    assert "choose from settings" in fresh.sequant("init", "--only", "skils", code=1).stderr
    assert "git init" in fresh.sequant("init", cwd=fresh.home, code=1).stderr
    fresh.write({MANIFEST: "{oops"})
    assert f"{MANIFEST}: line 1" in fresh.sequant("init", code=1).stderr
    assert not (fresh.path / ".claude").exists()


def test_init_works_from_a_subfolder_before_the_first_commit(fresh):
    folder = fresh.scratch / "новый проект/src"
    folder.mkdir(parents=True)
    fresh.git("init", "-q", cwd=folder.parent)
    assert "commit your tests" in fresh.sequant("init", cwd=folder).stdout
    assert (folder.parent / MANIFEST).exists()


def test_conventions_are_detected_and_manual_ones_win(ready):
    source = "import a from 'a'\nexport function f() {\n  const text = 'x;'\n  return a\n}\n"
    ready.commit({"src/f.ts": source, "src/f.spec.ts": source, "a.test.js": "", "b.test.js": ""})
    assert written(ready, "conventions") == set()
    ready.sequant("conventions", "--detect")
    stored = ready.stored("conventions.json")
    wanted = {"semicolons": "omitted", "quotes": "single", "indentation": "2 spaces"}
    wanted |= {"exportStyle": "named", "sourceStructure": "src/", "testFilePattern": "mixed"}
    assert wanted.items() <= stored["detected"].items()
    ready.write({".sequant/conventions.json": json.dumps(stored | {"manual": {"quotes": "any"}})})
    assert written(ready, "conventions", "--detect") == set()
    section = ready.sequant("conventions", "--format", "agents-md").stdout
    ready.sequant("sync")
    assert "- quotes: `any`" in section and section in read(ready, "AGENTS.md")
    ready.sequant("conventions", "--reset")
    stored = ready.stored("conventions.json")
    assert (stored["detected"], stored["manual"]) == ({}, {"quotes": "any"})


def test_a_nextjs_project_is_recognised(tmp_path):
    package = {"scripts": {"build": "next build"}, "dependencies": {"next": "16.5.0"}}
    shown = Project(tmp_path, {"package.json": json.dumps(package)}).sequant("init").stdout
    assert re.search(r"stack +nextjs\n", shown) and re.search(r"build +npm run build", shown), shown
