"""A JSON server on loopback that records every exchange and can be told to misbehave."""

import json
import re
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # by their names in lower case
    body: object
    reply: "Reply | None" = None
    faulted: bool = False


@dataclass
class Reply:
    status: int = 200
    body: object = None  # bytes are sent as they are
    headers: dict = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status, message, **more):
        self.reply = Reply(status, {"message": message, **more})


class RestServer:
    """Subclasses define answer(request), which returns a Reply or raises a Refusal."""

    def __init__(self):
        self.requests = []
        self.faults = []
        self.lock = threading.RLock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.owner = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def answer(self, request):
        raise Refusal(404, "Not Found")

    def fail(self, method, path, status=500, body=None, headers=None, times=1, lost=False):
        """Answers the next requests whose path ends in the pattern `path` with this instead.

        A status of None drops the connection. With `lost`, the request first takes effect.
        """
        reply = Reply(status, {"message": "Server Error"} if body is None else body, headers or {})
        self.faults.append({"on": (method, path), "reply": reply, "times": times, "lost": lost})

    def seen(self, method, path=""):
        """The requests so far whose path ends in that pattern."""
        return [request for request in self.requests if matches(request, method, path)]

    def serve(self, request):
        with self.lock:
            self.requests.append(request)
            fault = next(
                (f for f in self.faults if f["times"] and matches(request, *f["on"])), None
            )
            if not fault or fault["lost"]:
                try:
                    request.reply = self.answer(request)
                except Refusal as refusal:
                    request.reply = refusal.reply
            if fault:
                fault["times"] -= 1
                request.reply, request.faulted = fault["reply"], True
            return request.reply


def matches(request, method, path):
    return request.method == method and re.search(f"(?:{path})$", request.path)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_any(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(self.rfile.read(int(headers.get("content-length", 0))) or "null")
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), headers, body)
        reply = self.server.owner.serve(request)
        if reply.status is None:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        data = b"" if reply.body is None else reply.body
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(data), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = handle_any

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            pass  # the client is free to hang up

    def log_message(self, *_):
        pass
