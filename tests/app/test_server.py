"""The real server, reached over loopback only. Other names are given in the Host header."""

import asyncio
import gzip
import json
import os
import re
import signal
import socket
import subprocess
import sys
import zlib
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace

import psutil
import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from aplab.app.cli import main
from aplab.app.hosts.panel.addresses import Site, network_addresses
from benchmarks.launching import SERVE, launched

FULL = {"events": [["full", None]]}
PUBLIC = "https://maths.example.edu/aplab/"


class Server:
    def __init__(self, process):
        self.process, self.port = process, process.port
        [self.host] = self.listens_on()

    def get(self, path="/", **headers):
        connection = HTTPConnection(self.host, self.port, timeout=60)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def listens_on(self):
        connections = psutil.Process(self.process.pid).net_connections()
        return {c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN}

    def token(self):
        return re.search(rb'"token":"([^"]+)"', self.get().body)[1].decode()

    async def socket(self, path="/ws", token=None, **headers):
        request = HTTPRequest(f"ws://{self.host}:{self.port}{path}", headers=headers)
        opened = await websocket_connect(request, subprotocols=["bokeh", token or self.token()])
        assert (await reply(opened))["msgtype"] == "ACK"
        opened.view = (await pull(opened))["roots"][0]["id"]
        return opened


async def reply(opened):
    parts = [await opened.read_message()]
    if parts[0] is not None:
        parts += [await opened.read_message(), await opened.read_message()]
        return json.loads(parts[2]) or json.loads(parts[0])


def send(opened, kind, content):
    for part in ({"msgid": "1", "msgtype": kind}, {}, content):
        opened.write_message(json.dumps(part))


async def pull(opened):
    send(opened, "PULL-DOC-REQ", {})
    return (await reply(opened))["doc"]


async def do(opened, command, **arguments):
    """The update that answers a command, or None if the server closes the socket."""
    text = json.dumps({"do": command, "arguments": arguments, "number": 1})
    values = {"type": "map", "entries": [["model", {"id": opened.view}], ["data", text]]}
    event = {"type": "event", "name": "data_event", "values": values}
    sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
    send(opened, "PATCH-DOC", {"events": [sent]})
    while (part := await opened.read_message()) is not None:
        if isinstance(part, bytes):
            update = json.loads(zlib.decompress(part))
            if "answered" in update or update == FULL:
                return update


def run(scenario):
    return asyncio.run(asyncio.wait_for(scenario, 60))


@contextmanager
def serving(*arguments, port="0"):
    # A background job ignores Ctrl+C, and would pass that on to the server.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    options = {"env": os.environ | {"PORT": port}, "stderr": subprocess.PIPE}
    with launched(SERVE, *arguments, **options) as process:
        yield Server(process)


@pytest.fixture(scope="module")
def private():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def shared():
    """Still on loopback. tests/browser/test_network.py shares on a network of its own."""
    with serving("--share", "--listen", "127.0.0.2", "--public-url", PUBLIC) as server:
        yield server


def test_it_listens_only_where_it_is_told_to(private, shared):
    assert private.listens_on() == {"127.0.0.1"}
    assert shared.listens_on() == {"127.0.0.2"}
    assert shared.process.stdout.readline() == f"Students type {PUBLIC}\n"


def test_the_class_address_is_on_a_real_network(monkeypatch):
    interfaces = {"lo": "127.0.0.1", "docker0": "198.51.100.1", "eth0": "203.0.113.9"}
    interfaces["wlan0"] = "192.0.2.7"
    entries = {
        n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in interfaces.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"eth0": SimpleNamespace(isup=False)})
    assert network_addresses() == ["192.0.2.7", "198.51.100.1"]
    assert Site(5006).class_addresses()[0] == "http://192.0.2.7:5006/"


def test_a_strangers_name_is_refused(private, shared):
    for server in (private, shared):
        assert server.get(Host="rebound.example").status == 403
        assert server.get("/health", Host="rebound.example").status == 200
        with pytest.raises(HTTPClientError, match="403"):
            run(server.socket(Host="rebound.example", Origin="http://rebound.example"))


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:1", "null"])
def test_other_origins_cannot_open_the_socket(private, shared, origin):
    for server in (private, shared):
        with pytest.raises(HTTPClientError, match="403"):
            run(server.socket(Origin=origin))


@pytest.mark.parametrize("host", ["192.0.2.7:5006", f"{socket.gethostname().split('.')[0]}.local"])
def test_a_shared_server_answers_to_its_number_and_its_name(shared, host):
    assert run(shared.socket(Host=host, Origin=f"http://{host}"))


def test_a_proxy_may_keep_the_prefix_or_strip_it(shared):
    assert shared.get("/aplab").getheader("Location") == "/aplab/"
    for prefix in ("/aplab", ""):
        assert shared.get(f"{prefix}/", Host="maths.example.edu").status == 200
        assert run(shared.socket(f"{prefix}/ws", Origin="https://maths.example.edu"))


def test_the_page_needs_only_its_own_scripts_which_come_compressed(private):
    page = private.get().body.decode()
    assert '<html lang="en">' in page
    for script in re.findall(r'<script[^>]* src="([^"]+)"', page):
        zipped = private.get(f"/{script}", **{"Accept-Encoding": "gzip"})
        assert gzip.decompress(zipped.body) == private.get(f"/{script}").body


def test_a_second_socket_with_the_same_token_sees_nothing_of_the_first(private):
    async def scenario():
        owner = await private.socket(token=(token := private.token()))
        table = "name,x,y\nConfidential,0,0\nBo,1,0\nCy,5,5"
        assert "Confidential" in str(await do(owner, "paste", text=table))
        with pytest.raises(HTTPClientError, match="403"):
            await private.socket(token=token)
        for path in (f"/?bokeh-token={token}", f"/autoload.js?bokeh-token={token}"):
            assert private.get(path).status in (403, 404)
        other = await private.socket()
        assert "Confidential" not in str([await pull(other), await do(other, "dismiss")])

    run(scenario())


@pytest.mark.parametrize(
    "fragments",
    [
        [b"\x00"],
        ["not", "Bokeh's", "protocol"],
        ["x" * 3_000_000],
        ['{"msgid": "1", "msgtype": "PUSH-DOC"}', "{}", '{"doc": {}}'],
        ['{"msgid": "1", "msgtype": "PATCH-DOC"}', "{}", '{"events": 7}'],
    ],
    ids=["binary", "text", "oversized", "another document", "no events"],
)
def test_a_bad_message_harms_nobody_else(private, fragments):
    async def scenario():
        bystander, sender = await private.socket(), await private.socket()
        for fragment in fragments:
            written = sender.write_message(fragment, binary=isinstance(fragment, bytes))
        await reply(sender)  # an error, or the end of the socket
        await asyncio.gather(written, return_exceptions=True)
        assert "sliders" in (await do(bystander, "dismiss"))["slots"]

    run(scenario())


def test_a_page_from_one_process_connects_to_another(private, shared):
    assert run(shared.socket(token=private.token()))


def test_a_full_server_says_so_and_has_room_again_when_a_tab_closes():
    async def scenario(server):
        first, second, late = [await server.socket() for _ in range(3)]
        assert FULL not in [await do(first, "dismiss"), await do(second, "dismiss")]
        assert await do(late, "dismiss") == FULL
        refusal = server.get()
        assert (refusal.status, b"try again" in refusal.body) == (503, True)
        assert server.get("/health").status == 200
        first.close()
        while server.get().status != 200:
            await asyncio.sleep(0.05)
        assert await do(second, "dismiss")

    with serving("--memory", "5") as server:
        run(scenario(server))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_takes_its_port_from_the_environment_and_stops_quietly(how):
    async def scenario(server):
        assert await do(await server.socket(), "dismiss")
        server.process.send_signal(how)
        assert server.process.communicate(timeout=60) == ("", "")
        assert server.process.returncode == 0

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with serving(port=str(port)) as server:
        assert server.port == port
        run(scenario(server))


@pytest.mark.parametrize("port", ["-1", "70000", "http"])
def test_an_invalid_port_is_explained(port, capsys, monkeypatch):
    monkeypatch.setenv("PORT", port)
    with pytest.raises(SystemExit):
        main(["serve"])
    assert "a port is a number from 0 to 65535" in capsys.readouterr().err


def test_a_mistake_at_the_start_is_explained(private, capsys, tmp_path):
    for arguments, explanation in [
        ([], f"Port {private.port} is in use"),
        (["--public-url", "maths.example.edu"], "The public URL must be like"),
        (["--lessons", str(tmp_path / "missing")], "missing"),
        (["--memory", "1"], "Raise --memory"),
    ]:
        assert main(["serve", "--no-browser", "--port", str(private.port), *arguments]) == 2
        assert explanation in capsys.readouterr().err


@pytest.mark.parametrize(
    ("sharing", "sees_file"),
    [
        ((), True),
        (("--share", "--listen", "127.0.0.1"), False),
        (("--listen", "127.0.0.2"), False),
        (("--public-url", "http://example.edu/"), False),
    ],
)
def test_only_a_private_server_shows_the_columns_left_out(tmp_path, sharing, sees_file):
    (file := tmp_path / "class.csv").write_text(
        "name,x,mail\nAl,0.5,al@secret\nBo,1.5,bo@secret\nCy,7.5,cy@secret\n"
    )

    async def data_tab(server):
        return str(await do(await server.socket(), "open_tab", tab="data"))

    with serving(file, *sharing) as server:
        shown = run(data_tab(server))
    assert "3 points" in shown
    assert ("al@secret" in shown) == sees_file
