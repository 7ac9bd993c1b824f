"""Plugins that a stranger compiles against the headers alone, sound and broken."""

import json

import pytest
from support.tools import ROOT, need

PHASE = r"""
#include <sequant/host.h>
#include <sequant/phase.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void on_end(void *self, double seconds, const char *phase, int issue, const char *absent)
{
    fprintf(stderr, "heard %s of #%d, %d, [%s]\n", phase, issue, seconds >= 0, absent);
}

static int run(void *self, const sq_host *host, const char *job, const sq_sink *out, sq_error *err)
{
    const char *parts[] = {"{\"findings\": [{\"gate\": \"tone\", \"ceiling\": "
                           "\"AC_MET_BUT_NOT_A_PLUS\", \"text\": ", "}]}"};
    /*BODY*/
    out->write(out->context, parts[0], strlen(parts[0]));
    host->setting(host, "tone.remark", out);
    out->write(out->context, parts[1], strlen(parts[1]));
    return 0;
}

static const sq_option options[] = {
    {"tone.remark", SQ_OPTION_STRING, 0, "remark", "TEXT", NULL, "\"too dry\"", "A remark."}, {0}};
static const sq_subscription rows[] = {
    {"phase_end", "seconds:d phase:s issue:i error:s", SQ_HANDLER(on_end)}, {0}};
static const char *const labels[] = {"prose", NULL};
static sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "tone", .summary = "Minds the tone.",
             .options = options, .subscriptions = rows},
    .role = SQ_ROLE_CHECKS, .order = 650, .labels = labels, .run = run};

const sq_plugin *sq_plugin_entry(void)
{
    /*ENTRY*/
    return &phase.head;
}
"""


def install(project, old="", new=""):
    need("cc")
    assert old in PHASE
    path = project.home / ".local/share/sequant/phases/tone.so"
    path.parent.mkdir(parents=True)
    compiler = ["cc", "-shared", "-fPIC", f"-I{ROOT}/sdk/include", "-o", path, "-xc", "-"]
    project.execute(compiler, stdin=PHASE.replace(old, new) if old else PHASE)
    return path


def listed(project, **options):
    done = project.sequant("plugins", "--json", **options)
    return {(row["kind"], row["name"]): row["path"] for row in json.loads(done.stdout)}, done.stderr


def test_a_dropped_in_phase_has_flags_labels_events_and_a_say_in_the_verdict(project):
    path = install(project)
    assert listed(project)[0]["phase", "tone"] == str(path)
    assert "sound phase plugin" in project.sequant("plugins", "check", path).stdout
    assert "--remark TEXT" in project.sequant("run", "--help").stdout
    project.run(1, "--phases", "tone", "--dry-run")
    project.add_issue(1, labels="Prose")
    done = project.run(1, "--remark", "too wordy")
    assert project.evidence()["verdict"] == "AC_MET_BUT_NOT_A_PLUS"
    assert "too wordy" in project.pull()
    assert "heard qa of #1, 1, []" in done.stderr


def test_slots_past_an_older_descriptors_size_are_not_read(project):
    older = "phase.head.size = offsetof(sq_phase, before_push);"
    older += "phase.before_push = (sq_phase_fn *)abort;"
    install(project, "/*ENTRY*/", older)
    project.run(1, "--phases", "exec,tone")


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("/*ENTRY*/", "phase.head.abi = 2;", "built for ABI 2"),
        ("/*ENTRY*/", "phase.head.kind = SQ_KIND_AGENT;", "move it to a folder named agents"),
        ("/*ENTRY*/", "phase.run = NULL;", "has no run"),
        ("/*ENTRY*/", "return NULL;", "returned NULL"),
        ("*sq_plugin_entry(", "*other(", "exports no sq_plugin_entry"),
        ('.name = "tone"', '.name = "mood"', "calls itself 'mood'"),
        ("seconds:d", "seconds:s", "asks 'phase_end' for 'seconds:s'"),
        ('"phase_end"', '"phase_over"', "not an event"),
        ("SQ_OPTION_STRING", "SQ_OPTION_COUNT", "default of its option 'tone.remark'"),
        ("/*BODY*/", "extern void absent(void); absent();", "undefined symbol: absent"),
    ],
)
def test_a_broken_plugin_is_named_and_the_others_work(project, old, new, words):
    path = install(project, old, new)
    plugins, warning = listed(project)
    assert str(path) in warning and words in warning
    assert ("phase", "qa") in plugins and ("phase", "tone") not in plugins
    assert words in project.run(1, "--phases", "tone", code=1).stderr


@pytest.mark.parametrize("keep", [0, 10, 5000])
def test_a_file_that_is_cut_short_crashes_nothing(project, keep):
    path = install(project)
    path.write_bytes(path.read_bytes()[:keep])
    assert str(path) in project.run(1, "--dry-run").stderr


def test_nothing_is_loaded_from_the_repository(project):
    path = install(project)
    (project.path / "phases").mkdir()
    path.rename(project.path / "phases/tone.so")
    assert ("phase", "tone") not in listed(project, env={"SEQUANT_PLUGIN_PATH": ".:"})[0]
    assert ("phase", "tone") in listed(project, env={"SEQUANT_PLUGIN_PATH": str(project.path)})[0]


def test_a_crashing_phase_costs_one_issue(project):
    install(project, "/*BODY*/", "raise(SIGUSR1);")  # one that no sanitizer reports
    project.add_issue(1, labels="prose")
    project.add_issue(2)
    assert "tone: its worker was ended by a signal" in project.run(1, 2, code=1).output
    assert project.evidence(1)["verdict"] == "NEEDS_VERIFICATION"
    assert project.evidence(2)["verdict"] == "READY_FOR_MERGE"


def test_a_phase_that_objected_cannot_be_left_out(project):
    install(project)
    project.run(1, "--phases", "exec,tone")
    project.git("commit", "-qm", "Move on", "--allow-empty", cwd=project.worktree())
    project.run(1, "--phases", "qa")
    assert project.evidence()["verdict"] == "AC_MET_BUT_NOT_A_PLUS"
