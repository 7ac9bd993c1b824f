"""Calls one slot of a project's forge, through the test-only command forge-call."""

import json

from .tools import BUILD

EINPUT, EIO, ENOTFOUND, EAUTH, ENETWORK, EUNSUPPORTED = range(1, 7)


class Forge:
    """forge.issue_get(number=1) returns the reply, and asserts that there is one."""

    def __init__(self, project):
        self.project = project
        link = project.scratch / "forge-call/commands/forge-call.so"
        link.parent.mkdir(parents=True)
        link.symlink_to(BUILD / "tests/plugins/.libs/forge-call.so")
        project.env["SEQUANT_PLUGIN_PATH"] = str(link.parents[1])
        self.said = ""  # on stderr, during the last call

    def call(self, slot, **request):
        done = self.project.sequant("forge-call", slot, stdin=json.dumps(request))
        self.said = done.stderr
        return json.loads(done.stdout)

    def fails(self, code, slot, **request):
        """Asserts that the call fails with that code, and returns its message."""
        result = self.call(slot, **request)
        assert result.get("error", {}).get("code") == code, result
        return result["error"]["message"]

    def __getattr__(self, slot):
        def call(**request):
            result = self.call(slot, **request)
            assert "reply" in result, result
            return result["reply"]

        return call


def push_branch(project, name, path="note.txt"):
    """Pushes a branch with one commit on main, and returns that commit."""
    project.git("checkout", "-qb", name, "main")
    project.commit({path: f"{name}\nsecond line\n"})
    project.git("checkout", "-q", "main")
    return project.git("rev-parse", name)
