"""What agents and checks can reach. Every server is the test's own, in namespaces of its own."""

import hashlib
import json
import shlex
import socket

import pytest
from support.agent import honest_files
from support.github import GitHub
from support.network import BIG, GATEWAY, LINK_LOCAL, MACHINE, PROXY_PORT, SERVICE_PORT, SITES
from support.network import internet as make_internet
from support.sandbox import break_bubblewrap, trying
from support.tools import need

WORK = honest_files(1)


@pytest.fixture
def internet(confined):
    need("ip", "unshare", "nsenter", "curl")
    with make_internet(confined) as made:
        yield made


def get(url, *flags):
    return shlex.join(["curl", "-sS", "-m", "10", *flags, url])


def in_agent_and_check(project, shell):
    """$WHO is then "agent" or "check"."""
    test = f"WHO=check\n{shell}\n{WORK['tests/feature1_test.sh']}"
    project.script(
        exec={"files": WORK | {"tests/feature1_test.sh": test}, "shell": f"WHO=agent\n{shell}"}
    )


def visit(*hosts):
    return "\n".join(f"curl -s -m 10 http://{host}/$WHO-{host} >/dev/null" for host in hosts)


def test_the_outside_is_open_but_not_this_machine_or_link_local_addresses(confined, internet):
    closed = [f"localhost:{SERVICE_PORT}", f"{MACHINE}:{SERVICE_PORT}", LINK_LOCAL, "rebound.test"]
    raw = f"bash -c 'exec 3<>/dev/tcp/{SITES['elsewhere.test']}/7000; echo plain >&3; cat <&3'"
    in_agent_and_check(confined, f"{visit('registry.test', *closed)}\n{raw} >/dev/null")
    output = confined.run(1).output
    assert internet.paths() == {"agent-registry.test", "check-registry.test"}
    assert f"{SITES['elsewhere.test']}:7000 plain" in internet.visits()
    for service in closed[:2]:
        assert output.count(f"refused {service}, a service of this machine") == 1
    assert f"add {SERVICE_PORT} to sandbox.ports" in output
    assert f'add "{LINK_LOCAL}" to sandbox.hosts' in output


def test_a_named_port_is_open_by_any_of_this_machines_addresses(confined, internet):
    hosts = [f"{host}:{SERVICE_PORT}" for host in ("localhost", "127.0.0.1", MACHINE)]
    confined.settings(sandbox={"ports": [SERVICE_PORT]})
    in_agent_and_check(confined, visit(*hosts))
    assert "refused" not in confined.run(1).output
    assert internet.paths() == {f"{who}-{host}" for who in ("agent", "check") for host in hosts}


def test_a_shared_network_is_this_machines_own(confined, internet):
    in_agent_and_check(confined, visit(f"localhost:{SERVICE_PORT}"))
    confined.run(1, env={"SEQUANT_SANDBOX_NETWORK": "shared"})
    assert len(internet.paths()) == 2


def test_a_guest_learns_that_a_server_is_down_and_bulk_arrives_whole(confined, internet):
    log = confined.agent.with_name("log")
    big = get("http://registry.test/big")
    post = get("http://registry.test/", "-HExpect:", "--data-binary", "@-")
    digest = hashlib.sha256(bytes(range(256)) * (BIG // 256)).hexdigest()
    many = "; ".join(f"({big} | sha256sum >/tmp/{n}) & true" for n in range(6))
    attempts = {
        "down": "bash -c ': </dev/tcp/registry.test/9'",
        "download": f"{many}; wait; [ $(cat /tmp/[0-9] | grep -c {digest}) = 6 ]",
        "upload": f"[ $({big} | {post}) = {BIG} ]",
    }
    confined.script(spec={"shell": trying(attempts, log)})
    confined.run(1, "--phases", "spec")
    assert log.read_text().split() == ["download", "upload", "tried"]


def test_listed_hosts_are_the_providers_the_bases_and_the_users(confined, internet):
    confined.settings(
        commands={"setup": get("http://registry.test/set-up")},
        sandbox={"network": "listed", "hosts": ["*where.test:7000"]},
    )
    hosts = ["registry.test", "neighbour.test", "elsewhere.test", "elsewhere.test:7000"]
    in_agent_and_check(confined, visit(*hosts, "provider.test", "secret.leak.test", GATEWAY))
    output = confined.run(1, env={"OPENAI_BASE_URL": "http://provider.test/v1"}).output
    allowed = {f"{who}-{host}" for who in ("agent", "check") for host in (hosts[0], hosts[3])}
    assert internet.paths() == {"set-up", "agent-provider.test", *allowed}
    assert not [line for line in internet.visits() if "leak" in line]
    for host in ("neighbour.test", "elsewhere.test", "secret.leak.test", GATEWAY):
        assert f'add "{host}" to sandbox.hosts' in output


def test_a_listed_hosts_address_does_not_lead_to_its_neighbour(confined, internet):
    address = SITES["registry.test"]
    confined.settings(sandbox={"network": "listed", "hosts": ["registry.test"]})
    tries = [
        get("http://registry.test/own"),
        get("http://registry.test/other", "-HHost: neighbour.test"),
        get("https://neighbour.test/", "--resolve", f"neighbour.test:443:{address}"),
        get(f"https://{address}/"),
    ]
    confined.script(spec=[{"shell": "; ".join(tries)}, {"shell": get("https://registry.test/")}])
    confined.run(1, "--phases", "spec")
    assert internet.paths() == {"own"} and f"{address}:443 tls" not in internet.visits()
    confined.run(1, "--phases", "spec", "--force")
    assert f"{address}:443 tls" in internet.visits()


def test_what_a_branch_reached_is_not_learnt(confined, internet):
    in_agent_and_check(confined, visit("elsewhere.test"))
    confined.run(1)
    assert internet.paths()
    internet.log.unlink()
    confined.run(1, "--force", env={"SEQUANT_SANDBOX_NETWORK": "listed"})
    assert not internet.visits()


def test_a_proxy_is_asked_only_for_listed_hosts(confined, internet):
    confined.settings(sandbox={"network": "listed", "hosts": ["registry.test"]})
    shell = "; ".join(get(f"https://{host}/") for host in ("registry.test", "elsewhere.test"))
    confined.script(spec={"shell": shell})
    done = confined.run(
        1, "--phases", "spec", env={"https_proxy": f"http://{GATEWAY}:{PROXY_PORT}"}
    )
    assert internet.paths() == {"registry.test:443"}
    assert 'add "elsewhere.test" to sandbox.hosts' in done.output


def test_checks_can_be_cut_off_while_agents_are_not(confined, internet):
    confined.settings(sandbox={"checkNetwork": False})
    in_agent_and_check(confined, visit("registry.test", GATEWAY))
    assert "set sandbox.checkNetwork to true" in confined.run(1).output
    assert internet.paths() == {"agent-registry.test", f"agent-{GATEWAY}"}


def test_a_models_port_on_loopback_is_the_agents_alone(confined, internet):
    in_agent_and_check(confined, visit(f"127.0.0.1:{SERVICE_PORT}"))
    confined.run(1, env={"ANTHROPIC_BASE_URL": f"http://localhost:{SERVICE_PORT}"})
    assert internet.paths() == {f"agent-127.0.0.1:{SERVICE_PORT}"}


def test_suites_with_one_port_run_side_by_side_and_nothing_is_called_refused(confined):
    with socket.create_server(("127.0.0.1", 0)) as users:
        port = users.getsockname()[1]
        address = f"('127.0.0.1', {port})"
        program = f"""import socket, time
assert socket.socket().connect_ex({address})
server = socket.create_server({address})
socket.create_connection({address})
time.sleep(0.5)"""
        confined.commit({"tests/server_test.sh": f"python3 -c {shlex.quote(program)}\n"})
        confined.add_issue(2)
        assert "refused" not in confined.run(1, 2).output
    assert [confined.evidence(n)["findings"] for n in (1, 2)] == [[], []]


@pytest.mark.parametrize("ports", [[0], ["http"], 5432, [70000]])
def test_a_port_that_is_none_is_refused(project, ports):
    project.settings(sandbox={"ports": ports})
    assert "a list of ports from 1 to 65535" in project.run(1, code=1).stderr


@pytest.fixture
def strangers_issue(confined):
    (confined.path / ".sequant/issues/1.md").unlink()
    with GitHub(confined) as hub:
        hub.add_issue(1, author="stranger")
        yield hub.connect()


def test_a_strangers_issue_reaches_only_listed_hosts(confined, internet):
    """The fake forge cannot be reached from the test's machine, so the record says who wrote it."""
    in_agent_and_check(confined, visit("elsewhere.test"))
    confined.run(1)
    record = confined.stored("work/1/record.json")
    confined.write({".sequant/work/1/record.json": json.dumps(record | {"trusted": False})})
    internet.log.unlink()
    assert 'add "elsewhere.test" to sandbox.hosts' in confined.sequant("verify", 1).output
    assert not internet.visits()


def test_a_strangers_issue_needs_bubblewrap_or_the_users_word(confined, strangers_issue):
    break_bubblewrap(confined)
    output = confined.run(1, code=1).output
    assert "not known to have write access" in output and not confined.calls()
    assert "SEQUANT_SANDBOX_NETWORK=shared" in output
    confined.run(1, env={"SEQUANT_SANDBOX_NETWORK": "shared"})
    assert confined.evidence()["sandbox"] == "landlock"
