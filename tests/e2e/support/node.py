"""Drives a library from npm, one snippet of JavaScript at a time."""

import contextlib
import json
import subprocess

# Each line of input is the body of an async function. `it` keeps what a later one needs.
LOOP = """
const it = {};
const AsyncFunction = (async () => {}).constructor;
const { createInterface } = await import("node:readline");
for await (const line of createInterface({ input: process.stdin })) {
  const { body, given } = JSON.parse(line);
  const step = new AsyncFunction("it", "load", ...Object.keys(given), body);
  const reply = await step(it, (name) => import(name), ...Object.values(given)).then(
    (value) => ({ value }),
    (error) => ({ error: error.stack }),
  );
  console.log(JSON.stringify(reply));
}
await it.close?.();
process.exit();
"""


@contextlib.contextmanager
def node_in(folder, env):
    """Yields js(body, **given), which can `await load(PACKAGE)` from the folder's node_modules."""
    command = ["node", "--input-type=module", "--eval", LOOP]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=env, **pipes) as node:

        def js(body, **given):
            print(
                json.dumps({"body": body, "given": given}, default=str), file=node.stdin, flush=True
            )
            reply = json.loads(node.stdout.readline())
            assert "error" not in reply, reply["error"]
            return reply.get("value")

        yield js
