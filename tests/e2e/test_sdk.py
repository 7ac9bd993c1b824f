"""What a plugin's author gets: the installed SDK, the examples, and `sequant plugins check`."""

import json
import shutil

import pytest
from support.abi import HEADERS, STRICT, build_plugin, guide_files, succeed
from support.agent import honest_files
from support.project import Project, write_files
from support.runs import WRONG
from support.tools import BUILD, ROOT, grammars, need


def install_example(project, name, **env):
    folder = project.scratch / name
    built = shutil.ignore_patterns("target", "*.so")
    shutil.copytree(ROOT / "contrib/examples" / name, folder, ignore=built)
    project.execute(["make", "install"], cwd=folder, env=env)
    assert "sound" in project.sequant("plugins", "check", folder / f"{name}.so").stdout


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    """The environment in which pkg-config finds what `make install` gives a plugin's author."""
    need("cc", "make", "pkg-config")
    stage = tmp_path_factory.mktemp("sdk")
    parts = "abiHEADERS kitHEADERS libLTLIBRARIES libLIBRARIES pkgconfigDATA dist_sdktoolSCRIPTS"
    succeed("make", "-C", BUILD, f"DESTDIR={stage}", *(f"install-{part}" for part in parts.split()))
    descriptions = list(stage.rglob("*.pc"))
    for path in descriptions:
        path.write_text(path.read_text().replace("=/", f"={stage}/"))
    return {"PKG_CONFIG_PATH": str(descriptions[0].parent), "CFLAGS": "-Wall -Wextra -Werror"}


def build_with_sdk(project, sdk, folder, kind, name, packages="sequant-kit"):
    """Builds the C files of a folder into the user's own plugins, as the manual says."""
    plugin = project.home / f".local/share/sequant/{kind}/{name}.so"
    plugin.parent.mkdir(parents=True, exist_ok=True)
    script = f"""set -e
        for file in *.md *.scm *.txt; do
            [ ! -f "$file" ] || "$(pkg-config --variable=embed sequant-kit)" "$file" >"$file.inc"
        done
        cc -shared -fPIC {" ".join(STRICT)} -o "$0" $(find . -name "*.c") \
            $(pkg-config --cflags --libs {packages})"""
    project.execute(["sh", "-c", script, plugin], cwd=folder, env=sdk)
    assert "sound" in project.sequant("plugins", "check", plugin).stdout
    return str(plugin)


SHIPPED = {
    "agents/aider": "sequant-kit",
    "phases/exec": "sequant-kit",
    "phases/verify": "sequant-syntax libgit2",
    "renderers/lines": "sequant-kit",
    "forges/local": "sequant-kit",
    "forges/gitea": "sequant-rest",
    "stacks/make": "sequant-kit",
}


@pytest.mark.long
def test_shipped_plugins_build_from_their_folder_and_the_installed_files_alone(project, sdk):
    built = set()
    for place, packages in SHIPPED.items():
        folder = shutil.copytree(ROOT / "plugins" / place, project.scratch / "elsewhere" / place)
        built.add(build_with_sdk(project, sdk, folder, *place.split("/"), packages))
    assert built <= {row["path"] for row in json.loads(project.sequant("plugins", "--json").stdout)}
    project.run(1)
    assert project.evidence()["verdict"] == "READY_FOR_MERGE"


def test_a_language_builds_from_a_grammar_and_the_installed_files_alone(project, sdk):
    folder = shutil.copytree(ROOT / "plugins/languages/go", project.scratch / "elsewhere")
    shutil.copytree(grammars() / "go/src", folder, dirs_exist_ok=True)
    built = build_with_sdk(project, sdk, folder, "languages", "go", "sequant-syntax")
    assert built in {row["path"] for row in json.loads(project.sequant("plugins", "--json").stdout)}


def test_the_manuals_first_phase_runs_a_check_in_a_clean_checkout(project, sdk):
    source = guide_files()["todo.c"]
    assert len(source.splitlines()) <= 25
    write_files(project.scratch / "todo", {"todo.c": source})
    build_with_sdk(project, sdk, project.scratch / "todo", "phases", "todo")
    project.add_issue(2)
    project.script({"2:exec": {"files": honest_files(2) | {"notes.txt": "TODO: more\n"}}})
    project.run(1, 2)
    assert project.evidence(1)["verdict"] == "READY_FOR_MERGE"
    (finding,) = [row for row in project.evidence(2)["findings"] if row["gate"] == "todo"]
    assert finding["ceiling"] == "AC_MET_BUT_NOT_A_PLUS" and "notes.txt" in finding["output"]


def test_the_brick_example_is_detected_and_read_test_by_test(tmp_path, sdk):
    files = {
        "Brickfile": "",
        "brick.sh": (ROOT / "contrib/examples/brick/brick.sh").read_text(),
        "lib/old.sh": "old() { echo 1; }\n",
        "tests/old_test.sh": '. ./lib/old.sh\n[ "$(old)" = "$BRICK_OLD" ]\n',
        "tests/other_test.sh": "true\n",
    }
    project = Project(tmp_path, files)
    install_example(project, "brick", **sdk)
    project.add_issue(1)
    project.add_issue(2)
    project.script({"2:exec": {"files": honest_files(2) | {"lib/old.sh": "old() { echo 2; }\n"}}})
    project.run(1, 2, env={"BRICK_OLD": "1"}, code=1)

    assert project.evidence(1)["verdict"] == "READY_FOR_MERGE"
    assert "sh brick.sh test" in json.dumps(project.evidence(1)["details"])
    broken = project.evidence(2)["findings"][0]
    assert broken["ceiling"] == "AC_NOT_MET" and broken["text"].endswith(": `old`.")


def test_a_stack_that_does_not_load_stops_the_run(project):
    write_files(project.home, {".local/share/sequant/stacks/mine.so": "not a library"})
    assert "the stack mine is broken" in project.run(1, code=1).output
    assert not project.calls()


@pytest.mark.parametrize(
    ("report", "code", "words", "verdict"),
    [
        ('{"finding": [{"text": "a"}]}', 0, "did it mean 'findings'", "NEEDS_VERIFICATION"),
        ('{"findings": [], "mood": 1}', 0, "mean nothing to Sequant: 'mood'", "READY_FOR_MERGE"),
        ('{"findings": {"text": "a"}}', 1, "'findings' must be a list", None),
    ],
)
def test_a_report_is_validated(project, report, code, words, verdict):
    source = f"""
        #include <sequant/phase.h>
        static int run(void *self, const struct sq_host *host, const char *job,
                       const sq_sink *out, sq_error *err) {{
            out->write(out->context, {json.dumps(report)}, {len(report)});
            return 0;
        }}
        static const sq_phase phase = {{
            .head = {{SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "mine", .summary = "Mine"}},
            .role = SQ_ROLE_CHECKS, .traits = SQ_PHASE_DEFAULT, .order = 650, .run = run}};
        const sq_plugin *sq_plugin_entry(void) {{ return &phase.head; }}"""
    write_files(project.scratch, {"mine.c": source})
    flags = ["-Wno-unused-parameter", project.scratch / "mine.c"]
    build_plugin(project, "phase", "mine", HEADERS, *flags)
    assert words in " ".join(project.run(1, code=code).output.split())
    assert project.evidence()["verdict"] == (verdict or "NEEDS_VERIFICATION")


def test_the_changelog_example_has_a_label_settings_and_a_say_in_the_verdict(project, sdk):
    install_example(project, "changelog", **sdk)
    project.add_issue(1, labels="user-facing")
    project.add_issue(2, labels="user-facing")
    project.add_issue(3)
    project.settings(changelog={"file": "docs/NEWS.md"})
    project.script({"2:exec": {"files": honest_files(2) | {"docs/NEWS.md": "- Feature 2\n"}}})
    assert "warning" not in project.run(1, 2, 3).output
    verdicts = [project.evidence(number)["verdict"] for number in (1, 2, 3)]
    assert verdicts == ["AC_MET_BUT_NOT_A_PLUS", "READY_FOR_MERGE", "READY_FOR_MERGE"]
    assert "Add a changelog entry" in project.pull() and "docs/NEWS.md" in project.pull()
    project.settings(changelog={"ceiling": "AC_NOT_MET"})
    project.run(2, "--changelog-file", "OTHER.md", "--phases", "changelog", "--force", code=1)
    assert project.evidence(2)["verdict"] == "AC_NOT_MET"


@pytest.mark.external
def test_the_rust_example_prints_tap(project):
    need("cargo", "make", "prove")
    install_example(project, "tap")
    project.add_issue(1, title="Fail # TODO later")
    project.add_issue(2)
    project.script({"1:exec": {"files": WRONG}})
    printed = project.run(1, 2, "--renderer", "tap", "--concurrency", 1, code=1).stdout
    assert "\nok 2 - issue 2: Add feature 2 (READY_FOR_MERGE)\n" in printed
    project.write({"run.tap": printed})
    assert (
        "Failed 1/2 subtests" in project.execute(["prove", "-e", "cat", "run.tap"], code=1).stdout
    )


PLUGIN = """
#include <sequant/agent.h>
#include <sequant/command.h>
#include <sequant/phase.h>
#include <sequant/renderer.h>
#include <signal.h>
static int nothing(void) { return 0; }
#define FN (void *)nothing
#define HEAD(kind, KIND) .head = {SQ_HEAD(sq_##kind, SQ_KIND_##KIND), .name = "%s", .summary = "S"}
#define PHASE(...) static sq_phase it = {HEAD(phase, PHASE), .role = SQ_ROLE_CHECKS, \\
    .order = 650, .traits = SQ_PHASE_DEFAULT, .run = FN, __VA_ARGS__};
#define OPTION(...) PHASE(.head.options = (sq_option[]){{__VA_ARGS__}, {0}})
#define NEED(...) static sq_agent it = {HEAD(agent, AGENT), 0, 0, FN, FN, FN, FN, \\
    (sq_need[]){{SQ_NEED_SECRET, "MINE_*"}, {__VA_ARGS__}, {0}}};
%s
const sq_plugin *sq_plugin_entry(void) { return &it.head; }
"""


def check(project, code, *flags, name="mine", file=None, compile_as="-shared"):
    need("cc")
    path = project.scratch / f"{file or name}.so"
    command = ["cc", "-w", compile_as, "-fPIC", f"-I{HEADERS}", "-o", path, "-xc", "-"]
    succeed(*command, input=PLUGIN % (name, code))
    return project.sequant("plugins", "check", path, *flags, code=None)


@pytest.mark.parametrize(
    "code, words",
    [
        ("PHASE(.order = 0)", "must come after exec: its order is 0"),
        ("PHASE(.role = SQ_ROLE_PLANS)", "must come before exec"),
        ('PHASE(.needs = (const char *[]){"verfy", 0})', "did you mean 'verify'"),
        ('PHASE(.enabled_by = "mine.on")', "not one of its boolean options"),
        ("PHASE(.traits = SQ_PHASE_VERDICT)", "needs the role SQ_ROLE_REVIEWS"),
        ('PHASE(.head.summary = "two\\nlines")', "one line"),
        ('OPTION("mine.a", SQ_OPTION_BOOL)', "has no help"),
        ('OPTION("mine.a", SQ_OPTION_COUNT, .flag = "timeout")', "already sets 'run.timeout'"),
        ('OPTION("mine.a", SQ_OPTION_BOOL, .flag = "v,vain")', "-v already sets"),
        ('OPTION("run.timeout", SQ_OPTION_BOOL)', "core already declares 'run.timeout'"),
        ('OPTION("mine.a", SQ_OPTION_STRING, .fallback = "text")', "quotes"),
        ('OPTION("mine.a", SQ_OPTION_BOOL, SQ_OPTION_NO_FILE)', "nothing can set"),
        ("static sq_renderer it = {HEAD(renderer, RENDERER)};", "no subscriptions"),
        ("static sq_agent it = {HEAD(agent, AGENT), 0, 0, FN, FN, FN, FN};", "must write"),
        ('NEED(99, "x")', "row 2 of its `sandbox`: its kind"),
        ("NEED(SQ_NEED_SECRET)", "has no `names`"),
        ('NEED(SQ_NEED_SECRET, "A,B")', "not commas"),
        ('NEED(SQ_NEED_SECRET, "*")', "PATH or HOME"),
        ('NEED(SQ_NEED_VARIABLE, "A=1")', "those of variables"),
        ('NEED(SQ_NEED_SECRET, "A", "~/.mine")', "only for the kinds that name files"),
        ('NEED(SQ_NEED_SET, "A")', "NAME=value"),
        ('NEED(SQ_NEED_HOST, "*")', "every host"),
        ("NEED(SQ_NEED_READ)", "whole home"),
        ('NEED(SQ_NEED_READ, "../x", "~/.mine")', "within `folder`"),
        ('NEED(SQ_NEED_LOGIN, "auth.json", ".mine")', 'must begin with "~/"'),
        ('NEED(SQ_NEED_PRIVATE, "~/.mine")', 'must begin with "~/"'),
        ("int sq_core_new(); PHASE(.run = (void *)sq_core_new)", "only through the host table"),
        ("int json_x(); PHASE(.run = (void *)json_x)", "link it to the library"),
        # A signal that no sanitizer reports stands for the fault of a table with no end.
        ("PHASE() __attribute__((constructor)) void f() { raise(SIGUSR1); }", "must end with {0}"),
    ],
)
def test_check_names_an_authors_mistake(project, code, words):
    done = check(project, code)
    assert done.returncode == 1 and words in done.output and "sound" not in done.output, done.output


def test_check_names_a_file_of_the_wrong_name_or_sort(project):
    assert "calls itself 'mine'" in check(project, "PHASE()", file="libmine").stdout
    assert "-shared -fPIC" in check(project, "PHASE()", compile_as="-c").stdout
    command = "static sq_command it = {HEAD(command, COMMAND), .run = FN};"
    assert "built in" in check(project, command, name="run").stdout
    assert "no file 'gone.so'" in project.sequant("plugins", "check", "gone.so", code=1).stderr


def test_check_lists_every_problem_and_a_note_does_not_fail(project):
    report = json.loads(check(project, 'PHASE(.order = 0, .enabled_by = "x")', "--json").stdout)
    assert len(report["problems"]) == 2
    done = check(project, "PHASE(.traits = 0)", name="qa")
    assert done.returncode == 0 and "only when it is named" in done.stdout
    assert "has the same name" in done.stdout


@pytest.mark.long
def test_every_shipped_plugin_is_sound(project):
    for row in json.loads(project.sequant("plugins", "--json").stdout):
        project.sequant("plugins", "check", row["path"])
