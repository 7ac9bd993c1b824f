"""A fake GitHub for one repository, whose branches are those of a Project's bare origin.

Tests arrange and inspect it through the methods and plain dictionaries of GitHub. For faults and
for the requests that it saw, see RestServer.fail and RestServer.seen.
"""

import itertools
import json
import subprocess
import time

from .github_api import Api
from .rest_server import RestServer


def now():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class GitHub(RestServer):
    token = "fake-github-token"

    def __init__(self, project, repo="acme/app"):
        super().__init__()
        self.project = project
        self.repo = repo
        self.login = "runner"  # whose token it is; a login ending in [bot] may not GET /user
        self.permissions = {"runner": "write", "maintainer": "admin"}  # others have "read"
        self.former_name = None  # of the repository; requests under it are redirected
        self.fork = None  # OWNER/REPO of a fork whose branches are origin's too
        self.page_size = 100  # at most
        self.issues = {}  # by number; pull requests are here too
        self.pulls = {}  # by number: title, body, state, head, base, merged, conflicts...
        self.checks, self.workflows, self.statuses = [], [], []
        self.ids = itertools.count(5_000_000_000)  # past 32 bits, as real ones are

    def connect(self):
        """Makes the project use this forge."""
        self.project.env |= {"GITHUB_API_URL": self.url, "GH_TOKEN": self.token}
        self.project.settings(github={"repo": self.repo, "writeIntervalMs": 0})
        name = ".sequant/settings.json"
        self.project.commit({name: json.dumps(self.project.stored("settings.json"))}, "Use GitHub")
        return self

    def answer(self, request):
        return Api(self, request).answer()

    def sha(self, revision):
        """The commit that a branch, or a commit's id, names at origin; or None."""
        command = ["git", "rev-parse", "-q", "--verify", f"{revision}^{{commit}}"]
        return self.git(command).stdout.strip() or None

    def git(self, command):
        project = self.project
        options = {"cwd": project.origin, "env": project.env, "capture_output": True, "text": True}
        return subprocess.run(command, **options)

    def record(self, author=None, **fields):
        return {"id": next(self.ids), "author": author, "created_at": now(), **fields}

    def add_issue(self, number=1, title=None, body=None, labels=(), author="maintainer", **more):
        """The scripted agent solves the default one. `more` may be state or blocked_by."""
        if body is None:
            body = f"## Acceptance Criteria\n\n- [ ] AC-1: feature{number} prints {number}\n"
        issue = self.record(author, number=number, title=title or f"Add feature {number}")
        issue |= {"body": body, "labels": list(labels), "state": "open"}
        self.issues[number] = issue | {"comments": [], "blocked_by": []} | more
        return self.issues[number]

    def add_pull(self, head, base="main", title="A change", body="", author="maintainer", **more):
        """Numbers start at 101. `more` may be state, merged, conflicts or head_repo."""
        number = max([100, *self.issues]) + 1
        fields = {"head": head, "base": base, "head_repo": self.repo, "sha": self.sha(head)}
        fields |= {"merged": False, "conflicts": False, "reviews": [], "inline": []}
        self.pulls[number] = self.add_issue(number, title, body, author=author, **fields | more)
        return self.pulls[number]

    def pull(self):
        """The only pull request."""
        (pull,) = self.pulls.values()
        return pull

    def close(self, number, merged=False):
        self.issues[number] |= {"state": "closed", "merged": merged}

    def add_comment(self, number, body, author="maintainer"):
        self.issues[number]["comments"].append(self.record(author, body=body))
        return self.issues[number]["comments"][-1]

    def comments(self, number=1):
        return [comment["body"] for comment in self.issues[number]["comments"]]

    def add_review(
        self, number, state="CHANGES_REQUESTED", body="", author="maintainer", inline=()
    ):
        """Each of `inline` is {path, line, body}. Their records are in pulls[number]["inline"]."""
        review = self.record(author, state=state, body=body)
        self.pulls[number]["reviews"].append(review)
        self.pulls[number]["inline"] += [self.record(author, **comment) for comment in inline]
        return review

    def add_check(self, revision, name="ci", conclusion="success", log=None, summary=None):
        """A conclusion of None is still running. It replaces a check of the same name."""
        sha = self.sha(revision)
        check = self.record(sha=sha, name=name, conclusion=conclusion, log=log, summary=summary)
        self.checks = [c for c in self.checks if (c["sha"], c["name"]) != (sha, name)] + [check]
        return check

    def add_workflow(self, revision, status="queued", conclusion=None, name="CI"):
        sha = self.sha(revision)
        self.workflows.append(self.record(sha=sha, name=name, status=status, conclusion=conclusion))
        return self.workflows[-1]

    def exchanges(self):
        """What was asked and answered, but for injected faults and downloads."""
        return [
            {"method": r.method, "path": r.path, "query": r.query, "request": r.body}
            | {"status": r.reply.status, "reply": r.reply.body}
            for r in self.requests
            if not r.faulted and not r.path.startswith("/downloads/")
        ]
