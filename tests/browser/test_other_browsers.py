"""One visit to each host in Firefox and in WebKit, as Debian ships them."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from websocket import create_connection

VISIT = Path(__file__).with_name("smoke.js").read_text(encoding="utf-8")
PATIENCE = 120  # seconds


@contextmanager
def running(*command, **options):
    """In a process group of its own, so that the browser's helpers end with it."""
    with subprocess.Popen(command, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def in_firefox(address, folder):
    """By WebDriver BiDi, which Firefox speaks without a driver."""
    options = ("--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0")
    with running("firefox-esr", *options, stderr=subprocess.PIPE) as firefox:
        found = next(filter(None, (re.search(r"ws://\S+", line) for line in firefox.stderr)))
        connection = create_connection(f"{found[0]}/session", PATIENCE, suppress_origin=True)
        numbers = count()

        def call(method, **params):
            connection.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
            answer = json.loads(connection.recv())
            assert answer["type"] == "success", answer
            return answer["result"]

        with closing(connection):
            call("session.new", capabilities={})
            tab = {"context": call("browsingContext.create", type="tab")["context"]}
            call("browsingContext.navigate", **tab, url=address, wait="complete")
            answer = call("script.evaluate", target=tab, expression=VISIT, awaitPromise=True)
            assert answer["type"] == "success", answer
            return answer["result"]["value"]


def in_webkit(address, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def call(path, **body):
        request = Request(f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode())
        return json.load(build_opener(ProxyHandler({})).open(request, timeout=PATIENCE))["value"]

    with running("xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"):
        for _ in range(10 * PATIENCE):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        wishes = {"alwaysMatch": {"timeouts": {"script": 1000 * PATIENCE}}}
        session = f"session/{call('session', capabilities=wishes)['sessionId']}"
        call(f"{session}/url", url=address)
        return call(f"{session}/execute/sync", script="return eval(arguments[0])", args=[VISIT])


@pytest.mark.parametrize("host", ["server", "site"])
@pytest.mark.parametrize(
    ("visit_in", "programs"),
    [(in_firefox, ["firefox-esr"]), (in_webkit, ["WebKitWebDriver", "xvfb-run"])],
    ids=["firefox", "webkit"],
)
def test_a_short_visit(host, visit_in, programs, require, request, tmp_path):
    require(*programs)
    seen = json.loads(visit_in(request.getfixturevalue(host).address, tmp_path))
    assert seen["errors"] == []
    assert seen["points"] == 6
    assert seen["why"]
    assert "Converged · 2 exemplars" in seen["status"]
    assert seen["optimum"] == "2"
