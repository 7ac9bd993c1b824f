"""A little internet in network namespaces of the test's own, which have no way out.

Sequant runs on a "machine" at MACHINE. Beyond its one link, an "outside" has the addresses of
SITES, a name server for them, and servers that log each visit. Run as a program, this file is one
of those two.
"""

import contextlib
import os
import shlex
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path

MACHINE, GATEWAY, LINK_LOCAL = "198.51.100.1", "198.51.100.2", "169.254.77.7"
SITES = {
    "registry.test": "198.51.100.10",
    "neighbour.test": "198.51.100.10",
    "elsewhere.test": "198.51.100.11",
    "provider.test": "198.51.100.12",
    "rebound.test": LINK_LOCAL,
}
PORTS = (80, 443, 7000)
PROXY_PORT, SERVICE_PORT = 3128, 5432
BIG = 20 << 20


def record(folder, text):
    with open(folder / "visits", "a") as log:
        log.write(text + "\n")


def answer(folder, client):
    """Logs "ADDRESS:PORT FIRST-LINE". It serves /big, and counts what is posted to it."""
    with client, client.makefile("rb") as stream, contextlib.suppress(OSError):
        address, port = client.getsockname()
        if stream.peek(1)[:1] == b"\x16":
            return record(folder, f"{address}:{port} tls")
        line = stream.readline().decode().strip()
        record(folder, f"{address}:{port} {line}")
        size = 0
        while "HTTP/" in line and (header := stream.readline().strip().lower()):
            size = int(header.split()[1]) if header.startswith(b"content-length") else size
        body = (
            bytes(range(256)) * (BIG // 256) if "/big" in line else b"%d" % len(stream.read(size))
        )
        client.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))


def serve(folder, server):
    while True:
        threading.Thread(target=answer, args=(folder, server.accept()[0]), daemon=True).start()


def serve_names(folder, server):
    while True:
        query, client = server.recvfrom(512)
        end, labels = 12, []
        while query[end]:
            labels.append(query[end + 1 : end + 1 + query[end]].decode())
            end += query[end] + 1
        name, question = ".".join(labels), query[12 : end + 5]
        record(folder, f"lookup {name}")
        found = name in SITES and question.endswith(b"\0\1\0\1")
        head = query[:2] + struct.pack("!5H", 0x8180 if name in SITES else 0x8183, 1, found, 0, 0)
        row = b"\xc0\x0c\0\1\0\1\0\0\0\1\0\4" + socket.inet_aton(SITES[name]) if found else b""
        server.sendto(head + question + row, client)


def in_background(function, *args):
    threading.Thread(target=function, args=args, daemon=True).start()


def ip(*commands):
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def be_outside(folder):
    ip(f"link add far type veth peer name near netns {os.getppid()}")
    addresses = {GATEWAY, *SITES.values()}
    ip("link set lo up", "link set far up", *(f"addr add {a}/24 dev far" for a in addresses))
    names = socket.socket(type=socket.SOCK_DGRAM)
    names.bind((GATEWAY, 53))
    in_background(serve_names, folder, names)
    for port in (*PORTS, PROXY_PORT):
        in_background(serve, folder, socket.create_server(("", port)))


def be_machine(folder):
    argv = ["unshare", "--net", sys.executable, __file__, "outside", folder]
    outside = subprocess.Popen(argv, stdout=subprocess.PIPE)
    assert outside.stdout.readline()
    ip(
        "link set lo up",
        "link set near up",
        f"addr add {MACHINE}/24 dev near",
        f"route add default via {GATEWAY}",
    )
    (folder / "resolv.conf").write_text(f"nameserver {GATEWAY}\n")
    subprocess.run(["mount", "--bind", folder / "resolv.conf", "/etc/resolv.conf"], check=True)
    in_background(serve, folder, socket.create_server(("", SERVICE_PORT)))


class Internet:
    def __init__(self, folder):
        self.log = folder / "visits"

    def visits(self):
        return set(self.log.read_text().splitlines()) if self.log.exists() else set()

    def paths(self):
        """What was asked for over HTTP, without the slash."""
        return {line.split()[2].lstrip("/") for line in self.visits() if "HTTP/" in line}


@contextlib.contextmanager
def internet(project):
    """Within it, the project's Sequant runs on the machine."""
    folder = project.scratch / "internet"
    folder.mkdir()
    as_root = [] if os.getuid() == 0 else ["--map-root-user"]
    argv = ["unshare", *as_root, "--net", "--mount", sys.executable, __file__, "machine", folder]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as machine:
        assert machine.stdout.readline(), "cannot make the test's network"
        user = ["--user", "--preserve-credentials"] if as_root else []
        enter = shlex.join(["nsenter", "--target", str(machine.pid), *user, "--net", "--mount"])
        program, project.program = project.program, folder / "sequant"
        project.program.write_text(f'#!/bin/sh\nexec {enter} --wd="$PWD" {program} "$@"\n')
        project.program.chmod(0o755)
        yield Internet(folder)
        project.program = program


if __name__ == "__main__":
    {"outside": be_outside, "machine": be_machine}[sys.argv[1]](Path(sys.argv[2]))
    print("ready", flush=True)
    sys.stdin.read()
