"""A scratch checkout that is used again gives the results of a new one."""

import random
import shutil
import signal

import pytest
from support.agent import honest_files
from support.project import SHELL_PROJECT, Project, write_files
from support.runs import Gate, kill_at
from support.tools import need

# Each step depends on the checkout in another way.
STEPS = {
    "reads": "sed s/^/generated:/ schema.txt >>made/client",
    "globs": "for file in migrations/*; do echo $file; done >>made/migrated",
    "asks": "[ ! -e flags/a ] || echo flagged >>made/flag",
    "asks for a size": "[ ! -s flags/b ] || echo filled >>made/flag",
    "links": "ln data/a made/linked; cat made/linked >>made/data; rm made/linked",
    "follows a link": "cat current >>made/data",
    "asks git": "git show HEAD:data/b >>made/data",
    "reads a copy": "cat .env.local >>made/env",
    "writes a copy": "sed -i s/development/private/ .env.local",
    "writes a tracked file": "echo set-up >>config.txt",
    "removes a tracked file": "rm -f data/c",
}
FILES = ["schema.txt", "config.txt", "unread.txt", "data/a", "data/b", "data/c"]
OPTIONAL = ["migrations/1", "migrations/2", "flags/a", "flags/b"]
LOOK = "grep -r '' made data config.txt .env.local 2>&1 | sort"
# The first command on each tree notes what it finds there, and then may spoil it.
SUITE = f"""\
if [ ! -e looked ]; then
    look=$(mktemp -d "$OUTSIDE/looks/XXXXXX")
    git archive HEAD >"$look/tree.tar"
    ({LOOK}) >"$look/found"
    touch looked
    . ./spoil.sh
fi
sh run-tests.sh
"""
SPOILS = [":", ":", "echo spoilt | tee -a made/* .env.local", "rm -r made", "echo x >>config.txt"]


def set_up(dice):
    steps = dice.sample(sorted(set(STEPS) - {"asks git"}), 6)
    steps += ["asks git"] * (dice.random() < 0.15)
    lines = ['echo >>"$OUTSIDE/set-ups"', "mkdir -p made", *map(STEPS.get, steps), "true\n"]
    return "\n".join(lines)


def change(dice):
    """A shell command that changes one thing."""
    word, optional = dice.randrange(1000), dice.choice(OPTIONAL)
    return dice.choice(
        [
            f"echo {word} >{dice.choice(FILES)}",
            f"echo {word} >{dice.choice(FILES)}",
            f"mkdir -p flags migrations; [ -e {optional} ] && rm {optional} || : >{optional}",
            f"mkdir -p flags; echo {word} >flags/b",
            f"ln -sf data/{dice.choice('ab')} current",
            f"cat >setup.sh <<'END'\n{set_up(dice)}END",
            f"echo '{dice.choice(SPOILS)}' >spoil.sh",
        ]
    )


def in_a_new_clone(project, look):
    clone = look / "clone"
    clone.mkdir()
    shutil.copy(project.path / ".env.local", clone)
    script = "tar xf ../tree.tar; git init -q; git add -A; git commit -qm Tree; sh setup.sh"
    project.execute(["sh", "-c", script], cwd=clone, env={"OUTSIDE": str(look)})
    return project.execute(["sh", "-c", LOOK], cwd=clone).stdout


def with_outside(project):
    project.env |= {"OUTSIDE": str(project.home), "SEQUANT_SANDBOX_VARIABLES": "OUTSIDE"}
    return project


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_a_reused_checkout_gives_the_results_of_a_new_one(tmp_path, seed):
    dice = random.Random(seed)
    files = SHELL_PROJECT | dict.fromkeys([*FILES, "flags/b"], "")
    files |= {"setup.sh": set_up(dice), "suite.sh": SUITE, "spoil.sh": ":\n"}
    files |= {"data/a": "a\n", "data/b": "b\n", ".gitignore": "made/\nlooked\n.env.local\n"}
    project = with_outside(Project(tmp_path, files))
    project.settings(commands={"setup": "sh setup.sh", "test": "sh suite.sh"})
    project.write({".env.local": "DB=development\n"})
    project.execute(["ln", "-s", "data/a", "current"])
    project.git("add", "current")
    project.commit({"unread.txt": "first\n"})
    looks, compared = project.home / "looks", 0
    for turn in range(6):
        number = dice.randint(1, 3)
        if dice.random() < 0.25:
            project.write({".env.local": f"DB=development{turn}\n"})
        if dice.random() < 0.25:
            project.execute(["sh", "-c", f"{change(dice)}\ngit add -- . ':!.sequant'"])
            project.commit({"unread.txt": f"{turn}\n"})
        project.add_issue(number)
        check = {"criterion": "AC-1", "command": f"sh suite.sh; grep -qx {turn} README.md"}
        work = f"{change(dice)}\necho {turn} >README.md"
        project.script(exec={"shell": work, "answer": {"checks": [check]}})
        looks.mkdir()
        run = project.run(number, "--phases", "exec,verify", "--no-pr", "--no-rebase", code=None)
        assert list(looks.iterdir()), run.output
        for look in looks.iterdir():
            assert (look / "found").read_text() == in_a_new_clone(project, look), f"turn {turn}"
            compared += 1
        shutil.rmtree(looks)
    assert compared >= 10


def count_set_ups(project):
    return len((project.home / "set-ups").read_text().splitlines())


COUNT = 'case $PWD in */worktrees/*) ;; *) echo >>"$OUTSIDE/set-ups" ;; esac'


@pytest.mark.parametrize(("edited", "runs"), [("unread.txt", 1), ("schema.txt", 2)])
def test_set_up_runs_again_only_for_what_it_read(project, edited, runs):
    with_outside(project).commit({"schema.txt": "1\n", "unread.txt": "1\n"})
    project.settings(commands={"setup": f"{COUNT}; cp schema.txt client.gen"})
    project.script(exec={"files": {edited: "2\n"}, "answer": {"checks": []}})
    project.run(1, "--phases", "exec,verify", "--no-pr", code=None)
    assert count_set_ups(project) == runs


def test_a_snapshot_spares_the_next_issue_the_set_up(project):
    with_outside(project).commit({".gitignore": "deps/\ntools/\n"})
    setup = f"{COUNT}; mkdir deps tools; touch deps/a tools/b"
    project.settings(commands={"setup": setup, "test": "ls deps/a tools/b && sh run-tests.sh"})
    project.add_issue(2)
    project.script(exec={"files": {"README.md": "More\n"}, "answer": {"checks": []}})
    for number in (1, 2):
        project.run(number, "--phases", "exec,verify", "--no-pr", code=None)
        assert project.evidence(number)["details"]["verify"]["suite"]["head"]["passed"] == 1
    assert count_set_ups(project) == 1


@pytest.mark.long
def test_a_client_that_postinstall_generates_follows_the_schema(tmp_path):
    need("npm")
    scripts = '{"postinstall": "cat schema/* >client.sh", "test": "sh run-tests.sh"}'
    files = SHELL_PROJECT | {"package.json": f'{{"scripts": {scripts}}}', "schema/0": ":\n"}
    files |= {".gitignore": "client.sh\nnode_modules\n", ".sequant/settings.json": "{}"}
    project = Project(tmp_path, files)
    project.add_issue(1)
    work = {"schema/1": "N=1\n", "tests/feature1_test.sh": '. ./client.sh; [ "$N" = 1 ]\n'}
    project.script(exec={"files": work})
    project.run(1, "--phases", "exec,verify", "--no-pr", code=None)
    [criterion] = project.evidence()["criteria"]
    assert criterion["status"] != "failed"
    assert project.evidence()["details"]["verify"]["suite"]["head"]["failed"] == 0


def test_the_worktree_follows_the_branch_and_the_users_files(project):
    project.commit({"schema.txt": "1\n", ".gitignore": "client.gen\n.env*\n"})
    project.write({".env.local": "DB=development\n", ".env.mine": "first\n"})
    setup = "cat schema.txt .env.local >client.gen; sed -i s/development/private/ .env.local"
    project.settings(commands={"setup": setup}, run={"copyFiles": [".env*"]})
    project.add_issue(1)
    project.script(exec={"files": {"schema.txt": "2\n", ".env.mine": "edited here\n"}})
    project.run(1, "--phases", "exec", "--no-pr")
    worktree = project.worktree()
    project.sequant("worktree", "new", 1)
    assert (worktree / "client.gen").read_text() == "2\nDB=development\n"

    project.write({".env.local": "DB=development2\n", ".env.mine": "second\n"})
    project.sequant("worktree", "new", 1)
    assert (worktree / ".env.local").read_text() == "DB=private2\n"
    assert (worktree / ".env.mine").read_text() == "edited here\n"


def test_what_set_up_rewrites_stays_out_of_commits(project):
    project.commit({"config.txt": "shared\n", "gone.txt": "x\n"})
    project.settings(commands={"setup": "echo own >config.txt; rm gone.txt"})
    project.add_issue(1)
    project.script(exec={"shell": "echo more >>README.md; git commit -qam Work"})
    output = project.run(1, "--phases", "exec", "--no-pr").output
    assert project.git("diff", "--name-only", "main", cwd=project.worktree()) == "README.md"
    assert "config.txt, gone.txt" in output


def test_work_in_a_folder_that_set_up_made_is_committed(project):
    project.commit({"names": "a\n"})
    setup = "mkdir -p data node_modules; for name in $(cat names); do touch data/$name; done"
    project.settings(commands={"setup": setup})
    project.add_issue(1)
    work = {"data/work": "x\n", "names": "a b\n", "node_modules/later": "x\n"}
    project.script(exec={"files": work})
    for _ in range(2):
        project.run(1, "--phases", "exec", "--no-pr", "--force", code=None)
    assert (project.worktree() / "data/b").exists()
    changed = project.git("diff", "--name-only", "main", cwd=project.worktree())
    assert changed.split() == ["data/work", "names"]


def test_what_set_up_made_is_committed_only_on_purpose(project):
    project.settings(commands={"setup": "touch 'db [1].conf' edited wanted"})
    project.add_issue(1)
    commit = "echo 1 | tee edited wanted; git add -A; git add -f wanted; git commit -qm Work"
    project.script(exec=[{"shell": commit}, {"shell": "echo 2 >wanted"}])
    output = project.run(1, "--phases", "exec", "--no-pr").output
    assert "are not committed: edited." in output
    project.run(1, "--phases", "exec", "--no-pr", "--force")
    worktree = project.worktree()
    assert project.git("diff", "--name-only", "main", "HEAD", cwd=worktree) == "wanted"
    assert project.git("show", "HEAD:wanted", cwd=worktree) == "2"


@pytest.mark.parametrize(
    ("shell", "verdict"),
    [
        ("echo bad >deps", "AC_NOT_MET"),
        ("rm deps", "AC_NOT_MET"),
        ("touch offline", "NEEDS_VERIFICATION"),
    ],
)
def test_a_set_up_that_fails_leaves_the_users_database_alone(project, shell, verdict):
    with_outside(project).commit({"deps": "good\n", ".gitignore": ".env*\n"})
    project.write({".env.local": "DB=development\n"})
    setup = "grep good deps && [ ! -e offline ] && sed -i s/development/private/ .env.local"
    use = 'cat .env.local >>"$OUTSIDE/used"'
    project.settings(commands={"setup": setup, "test": f"{use}; sh run-tests.sh"})
    project.script(exec={"files": honest_files(1), "shell": shell}, qa={"shell": f"{use}; true"})
    project.run(1, "--no-pr", code=None)
    evidence = project.evidence()
    assert evidence["verdict"] == verdict
    assert [finding["gate"] for finding in evidence["findings"]].count("tests") == 0
    assert set((project.home / "used").read_text().split()) == {"DB=private"}
    project.sequant("worktree", "new", 1)
    assert (project.worktree() / ".env.local").read_text() == "DB=private\n"


def test_the_base_may_come_to_track_a_file_that_set_up_made(project):
    project.settings(commands={"setup": "[ -e pins ] || echo made >pins"})
    project.add_issue(1)
    project.script(exec={"files": honest_files(1)})
    project.run(1, "--phases", "exec", "--no-pr")
    project.commit({"pins": "tracked\n"})
    project.run(1)
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert (project.worktree() / "pins").read_text() == "tracked\n"


@pytest.mark.parametrize("note", [".tmp", ".cache/built"])
def test_a_builds_notes_among_the_packages_go_with_its_output(project, note):
    project.commit({"package.json": "{}", ".gitignore": "node_modules/\nout\n"})
    commands = {
        "setup": "mkdir -p node_modules/.cache/own",
        "build": f"[ -e node_modules/{note} ] || touch out node_modules/{note}",
        "test": "ls out node_modules/.cache/own && sh run-tests.sh",
    }
    project.settings(commands=commands)
    project.add_issue(1)
    project.script(exec={"files": {"README.md": "More\n"}, "answer": {"checks": []}})
    project.run(1, "--phases", "exec,verify", "--no-pr", code=None)
    assert project.evidence()["details"]["verify"]["suite"]["head"]["passed"] == 1


BUILD_SCRIPT = """fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rustc-env=RATE={}", std::fs::read_to_string("rate").unwrap());
}
"""


@pytest.mark.long
def test_cargos_cache_does_not_hide_a_file_that_a_build_script_reads(tmp_path):
    need("cargo")
    files = {
        "Cargo.toml": '[package]\nname = "cart"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
        "src/lib.rs": '#[test]\nfn rate() {\n    assert_eq!(env!("RATE"), "1");\n}\n',
        ".gitignore": "target/\nCargo.lock\n",
    }
    project = Project(tmp_path, files | {"build.rs": BUILD_SCRIPT, "rate": "1"})
    project.add_issue(1)
    project.script(exec={"files": {"rate": "2"}, "answer": {"checks": []}})
    project.run(1, "--phases", "exec,verify", "--no-pr", code=None)
    suite = project.evidence()["details"]["verify"]["suite"]
    assert (suite["base"]["failed"], suite["head"]["failed"]) == (0, 1)


def test_source_that_git_ignores_is_named(project):
    project.commit({".gitignore": "local/\n"})
    project.add_issue(1)
    work = {"local/a.sh": ":\n", "tests/feature1_test.sh": ". ./local/a.sh\n"}
    project.script(exec={"files": work})
    run = project.run(1, "--phases", "exec,verify", "--no-pr", code=1)
    assert "The worktree has `local/a.sh`" in run.output


def test_what_a_person_does_after_an_interrupted_set_up_is_theirs(project):
    gate = Gate(project)
    project.commit({"config.txt": "shared\n"})
    project.settings(commands={"setup": f"echo own >config.txt; touch made; {gate.shell}"})
    project.add_issue(1)
    run = project.start("run", 1, "--agent", project.agent)
    gate.wait()
    run.send_signal(signal.SIGINT)
    run.communicate(timeout=60)
    gate.open()
    write_files(project.worktree(), {"README.md": "By hand\n", "mine.txt": "By hand\n"})
    project.script(exec={"shell": "true"})
    project.run(1, "--phases", "exec", "--no-pr")
    changed = project.git("diff", "--name-only", "main", "HEAD", cwd=project.worktree())
    assert changed.split() == ["README.md", "mine.txt"]


@pytest.mark.parametrize(("line", "runs"), [("__version__ = '2'", 2), ("rate = 2", 1)])
def test_a_module_has_a_say_in_an_editable_install_by_its_version(project, line, runs):
    pyproject = "[project]\nname = 'a'\ndependencies = ['b']\n"
    with_outside(project).commit({"pyproject.toml": pyproject, "uv.lock": "", "a.py": "b = 1\n"})
    uv = project.home / "tools/uv"
    write_files(uv.parent, {"uv": f"#!/bin/sh\n{COUNT}; mkdir -p .venv; cp a.py .venv/\n"})
    uv.chmod(0o755)
    project.env["PATH"] = f"{uv.parent}:{project.env['PATH']}"
    project.script(exec={"files": {"a.py": f"{line}\n"}, "answer": {"checks": []}})
    project.run(1, "--phases", "exec,verify", "--no-pr", code=None)
    assert count_set_ups(project) == runs


def test_files_to_copy_are_patterns_and_folders(project):
    ignores = ".env*\n!.env.example\nlocal/\nnode_modules/\n"
    project.commit({".gitignore": ignores, "apps/web/.env.example": "", "apps/web/a[1]": ""})
    copied = [".env", "apps/web/.env.local", "config/.env", "local/a", "local/deep/b"]
    project.write(dict.fromkeys([*copied, "node_modules/x/.env", "notes/plain"], "KEY=1\n"))
    patterns = ["**/.env*", "local/", "notes", "*.pem", ".env.local", "../*"]
    project.settings(run={"copyFiles": patterns})
    project.add_issue(1)
    output = project.run(1, "--phases", "exec", "--no-pr").output
    assert project.git("ls-files", "--others", cwd=project.worktree()).split() == copied
    warnings = [line for line in output.splitlines() if "warning" in line]
    for named, warning in zip(["notes/plain", "'*.pem'", "'../*'"], warnings, strict=True):
        assert named in warning


def with_databases(project, wait=":"):
    """Set-up fails if its database is there, and teardown needs what set-up left."""
    folder = project.home / "databases"
    folder.mkdir()
    database = '"$OUTSIDE/databases/$SEQUANT_WORKSPACE"'
    with_outside(project).commit({".gitignore": ".env.local\ndrop.sh\n"})
    project.write({".env.local": "DB=development\n"})
    setup = f"echo 'rmdir {database}' >drop.sh; echo 'DB={database}' >.env.local; mkdir {database}"
    commands = {"setup": f"{setup} && {{ {wait}; }}", "teardown": "sh drop.sh"}
    commands["test"] = f'. ./.env.local; test -d "$DB" -a -d {database} && sh run-tests.sh'
    project.settings(commands=commands)
    project.add_issue(1)
    return folder


def test_all_that_is_set_up_is_torn_down(project):
    databases = with_databases(project)
    output = project.run(1).output
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert "teardown failed" not in output
    [name] = [path.name for path in databases.iterdir()]
    assert name == project.calls("exec")[0]["env"]["SEQUANT_WORKSPACE"]
    assert name.isidentifier()
    project.sequant("worktree", "remove", 1)
    assert list(databases.iterdir()) == []


def test_teardown_runs_nothing_that_a_reviewer_wrote(project):
    with_databases(project)
    project.script(qa={"shell": "echo ': >$OUTSIDE/obeyed' >drop.sh"})
    assert "teardown failed" in project.run(1).output
    assert not (project.home / "obeyed").exists()


@pytest.mark.parametrize("removal", [["worktree", "remove", 1], ["state", "clean", "--all"]])
def test_a_worktree_that_is_gone_is_torn_down(project, removal):
    databases = with_databases(project)
    project.settings(commands={"teardown": 'rmdir "$OUTSIDE/databases/$SEQUANT_WORKSPACE"'})
    project.sequant("worktree", "new", 1)
    shutil.rmtree(project.worktree())
    project.sequant("worktree", "new", 1)
    shutil.rmtree(project.worktree())
    project.sequant(*removal)
    assert list(databases.iterdir()) == []


@pytest.mark.long
@pytest.mark.parametrize("place", ["worktrees", "checkouts"])
def test_a_set_up_that_was_killed_is_torn_down(project, place):
    gate = Gate(project)
    databases = with_databases(project, f"case $PWD in */{place}/*) {gate.shell} ;; esac")
    kill_at(project, gate)
    assert "teardown failed" not in project.run(1).output
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"
    assert len(list(databases.iterdir())) == 1
