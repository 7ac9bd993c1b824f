"""As much of GitHub as a run asks for before its review, on loopback and over TLS."""

import json
import re
import ssl
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import ISSUE

REPOSITORY = "acme/app"


def reply_to(path: str) -> object:
    if issue := re.search(r"/issues/(\d+)$", path):
        fields = {"title": "Task", "body": ISSUE, "state": "open", "user": {"login": "dev"}}
        return {"number": int(issue[1]), **fields}
    if path.endswith("/permission"):
        return {"permission": "write"}
    if path.endswith(REPOSITORY):
        return {"full_name": REPOSITORY, "default_branch": "main"}
    return {"login": "dev"} if path == "/user" else []


class Handler(BaseHTTPRequestHandler):
    def answer(self, reply: object) -> None:
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.answer(reply_to(self.path.partition("?")[0]))

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer({"id": 1})

    def log_message(self, *_: object) -> None:
        """The table is the only output."""


def certify(folder: Path) -> tuple[Path, Path]:
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    command += ["-keyout", str(key), "-out", str(certificate)]
    subprocess.run(command, check=True, capture_output=True)
    return key, certificate


@contextmanager
def hosted_forge(folder: Path) -> Iterator[dict[str, str]]:
    """Gives the variables that make a run use it."""
    key, certificate = certify(folder)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {
            "GITHUB_API_URL": f"https://localhost:{server.server_port}",
            "GH_TOKEN": "fake-token",
            "GH_REPO": REPOSITORY,
            "SSL_CERT_FILE": str(certificate),
        }
        server.shutdown()
