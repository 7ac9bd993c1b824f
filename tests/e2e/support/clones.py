"""Other people's clones of a project."""

import copy

from .project import write_files


def second_clone(project, name="second"):
    """The same user and agent in a fresh clone, with none of the first one's state."""
    other = copy.copy(project)
    other.path = project.scratch / name / "app"
    project.git("clone", "-q", project.origin, other.path)
    return other


def push_from_elsewhere(project, branch, files, start=None):
    """Pushes a colleague's commit on top of `start`, by default the branch; returns it."""
    clone = project.scratch / "elsewhere"
    if not clone.exists():
        project.git("clone", "-q", project.origin, clone)
    project.git("fetch", "-q", cwd=clone)
    project.git("checkout", "-qB", branch, f"origin/{start or branch}", cwd=clone)
    write_files(clone, files)
    project.git("add", "-A", cwd=clone)
    project.git("commit", "-qm", "A colleague's", cwd=clone)
    project.git("push", "-q", "origin", branch, cwd=clone)
    return project.git("rev-parse", "HEAD", cwd=clone)


def on_origin(project, *args):
    return project.git(*args, cwd=project.origin)


def published(project):
    """All that origin's branches have ever held."""
    return on_origin(project, "log", "--all", "-m", "-p")
