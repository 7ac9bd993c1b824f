"""The table in support/old_tool.py leaves out nothing that the TypeScript tool's manual names."""

import os
import re
from pathlib import Path

from support import old_tool, tools

# Those of git, gh, Aider, Claude Code and the skills, and one that the manual says does not exist.
FOREIGN = """--auto-merge --edit-format --file --hard --help --is-ancestor --mcp-config --message
    --name-only --no-auto-commits --no-pretty --model --skip-spec --squash --version""".split()


def test_every_flag_variable_and_marker_is_in_the_table():
    folder = Path(os.environ.get("SEQUANT_REFERENCE", ""), "sequant")
    if not folder.is_dir():
        tools.lacking("SEQUANT_REFERENCE does not name the reference folder")
    text = "".join(p.read_text() for p in [folder / "formats.md", *folder.glob("manual/*.txt")])
    names = r"--[a-z][a-z-]*[a-z]|\bSEQUANT_[A-Z_]*[A-Z]|\b(?:run|qa|ready|agents)\.[a-z]+[A-Z]\w+"
    table = Path(old_tool.__file__).read_text()
    assert len(set(re.findall(names, text))) > 100
    assert set(re.findall(names, text)) - set(re.findall(names, table)) == set(FOREIGN)
