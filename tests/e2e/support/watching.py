"""Looking at Sequant as a person does: in a terminal, and in a browser."""

import contextlib
import http.client
import re
import shlex
import shutil

from . import tools
from .node import node_in
from .project import wait_for


@contextlib.contextmanager
def running(project, *args, **options):
    """Sequant in the background, stopped on the way out."""
    with project.start(*args, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.wait(60)


@contextlib.contextmanager
def listening(project, *args):
    """Yields the port of a command that serves HTTP."""
    with running(project, *args, "--port", "0") as process:
        line = process.stdout.readline()
        assert (address := re.search(r"127\.0\.0\.1:(\d+)", line)), line
        yield int(address[1])


@contextlib.contextmanager
def request(port, path, method="GET", body=None, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as client:
        client.request(method, path, body, headers)
        with client.getresponse() as response:
            yield response


def fetch(*args, **options):
    with request(*args, **options) as response:
        return response.status, response.read()


def events(response):
    """The (name, data) pairs of a stream of server-sent events."""
    name = None
    for line in response:
        field, _, value = line.decode().rstrip("\n").partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, value


class Terminal:
    """A shell in a tmux server of its own."""

    def __init__(self, project, columns=100, rows=30):
        tools.need("tmux")
        self.project = project
        self.tmux("new-session", "-d", "-x", columns, "-y", rows, "PS1='$ ' exec sh -i")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")

    def tmux(self, *args):
        # A relative name, since the path of a socket has to be short.
        command = ["tmux", "-u", "-f", "/dev/null", "-S", "../tmux", *args]
        return self.project.execute(command).stdout

    def run(self, *args):
        words = [self.project.program, "run", "--agent", self.project.agent, *args]
        self.tmux("send-keys", f"{shlex.join(map(str, words))}; echo exit=$?", "Enter")

    def ask(self, variables):
        return self.tmux("display-message", "-p", variables).strip()

    def shows(self, pattern):
        """Waits for the pattern to be on the screen, and returns the screen."""
        screens = [""]

        def look():
            # Seen twice, since a capture can fall in the middle of a redraw.
            earlier, screens[0] = screens[0], self.tmux("capture-pane", "-p")
            return earlier == screens[0] and re.search(pattern, earlier, re.S)

        try:
            wait_for(look, pattern)
        except AssertionError as error:
            raise AssertionError(f"{error} in\n{screens[0]}") from None
        return screens[0]

    def is_restored(self):
        return self.ask("#{alternate_on} #{cursor_flag} #{wrap_flag}") == "0 1 1"


LAUNCH = """
const { chromium } = await load("playwright-core");
const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
const browser = await chromium.launch({ executablePath, args });
it.close = () => browser.close();
it.fresh = async () => {
  await it.context?.close();
  it.context = await browser.newContext({ viewport: { width: 1280, height: 860 } });
  it.context.setDefaultTimeout(90000);
  it.problems = [];
  it.urls = [];
  it.context.on("weberror", (event) => it.problems.push(event.error().message));
  it.context.on("console", (line) => line.type() === "error" && it.problems.push(line.text()));
  it.context.on("request", (request) => it.urls.push(request.url()));
  it.page = await it.context.newPage();
};
await it.fresh();
"""


@contextlib.contextmanager
def browser(project):
    """Yields js(), in which `it.page` is a page of headless Chromium. `it.fresh()` starts anew."""
    tools.need("chromium")
    env = {name: value for name, value in project.env.items() if name != "TMPDIR"}
    with node_in(tools.npm("playwright-core@1.64.1"), env) as js:
        js(LAUNCH, executablePath=shutil.which("chromium"))
        yield js
