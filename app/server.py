"""The web server: one page, and one State for each visitor."""

import asyncio
import errno
import gc
import math
import os
import re
import signal
import socket
import sys
import webbrowser
from contextlib import suppress
from dataclasses import replace
from threading import Thread
from typing import Any

from panel.io.resources import DIST_DIR
from tornado import web
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPServerRequest
from tornado.netutil import bind_sockets

from aplab.app import budget, handlers
from aplab.app.addresses import EVERYWHERE, LOOPBACK, Site
from aplab.app.data.limits import MEGABYTE
from aplab.app.document import SCRIPTS, build_document
from aplab.app.inbox import PIECE
from aplab.app.sharing import address
from aplab.app.state import Setup, State
from aplab.app.visit import Socket

LARGEST_MESSAGE = 10 * PIECE  # bytes: a piece is escaped as JSON twice


def serve(
    setup: Setup | None,
    *,
    port: int,
    open_browser: bool,
    share: bool = False,
    listen: str | None = None,
    public_url: str | None = None,
    megabytes: float = math.inf,
) -> None:
    site = Site(port, listen or (EVERYWHERE if share else LOOPBACK), public_url)
    budget.memory.limit = megabytes * MEGABYTE
    try:
        needs = State(setup).account.claims  # also refuses a bad setup before anything listens
    except budget.Full:
        raise ValueError(f"{megabytes} MB is too little for one visitor. Raise --memory.") from None
    sockets = _bind(site)
    site = replace(site, port=sockets[0].getsockname()[1])
    application = Application(site, setup, needs)
    budget.return_freed_matrices()
    gc.freeze()  # the libraries stay for good, so the collector need not keep visiting them
    sys.setswitchinterval(0.001)  # the event loop waits this long for a busy thread, many times
    with suppress(KeyboardInterrupt):
        asyncio.run(_run(application, sockets, share, open_browser))
    os._exit(0)  # an ordinary exit would wait for threads whose work nobody wants any more


class Application(web.Application):
    def __init__(self, site: Site, home: Setup | None, needs: dict[str, int]) -> None:
        self.site, document = site, build_document()
        super().__init__(
            [
                ("/", handlers.Page, {"page": document.page, "needs": needs}),
                ("/ws", Socket, {"site": site, "document": document, "home": home}),
                ("/health", handlers.Health),
                (f"/static/({'|'.join(map(re.escape, SCRIPTS))})", handlers.Script),
                ("/static/extensions/panel/(.*)", web.StaticFileHandler, {"path": str(DIST_DIR)}),
            ],
            compress_response=True,
            websocket_ping_interval=30,  # notices a laptop that has gone without a word
            websocket_max_message_size=LARGEST_MESSAGE,
        )

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> Any:
        prefix = self.site.prefix
        if prefix and request.path == prefix:
            return self.get_handler_delegate(request, web.RedirectHandler, {"url": f"{prefix}/"})
        # The page's links are relative, so a proxy may pass the prefix on or strip it.
        if request.path.startswith(f"{prefix}/"):
            request.path = request.path.removeprefix(prefix)
        if request.path != "/health" and not self.site.answers_to(request.host_name):
            return self.get_handler_delegate(request, handlers.Stranger)
        return super().find_handler(request, **kwargs)

    def log_request(self, handler: object) -> None:
        """The lecturer's terminal shows the address, not every missing file."""


def _bind(site: Site) -> list[socket.socket]:
    try:
        return bind_sockets(site.port, site.listen, backlog=512)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(f"Port {site.port} is in use. Choose another with --port.") from None
        raise OSError(
            f"Cannot listen on {site.listen}, port {site.port}: {error.strerror}."
        ) from None


async def _run(
    application: Application, sockets: list[socket.socket], share: bool, open_browser: bool
) -> None:
    HTTPServer(application, max_body_size=PIECE).add_sockets(sockets)
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # on Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    _announce(application.site, share)
    if open_browser:  # in a thread, because some browsers return only when they are closed
        Thread(target=webbrowser.open, args=[application.site.local_address], daemon=True).start()
    await asyncio.gather(*(asyncio.to_thread(handlers.compressed, name) for name in SCRIPTS))
    await stop.wait()


def _announce(site: Site, share: bool) -> None:
    lines = [f"Affinity Lab is at {site.local_address} (Ctrl+C stops it)"]
    if share or site.public_url:
        first, *others = site.class_addresses() or [""]
        address.class_address = first or None
        lines.append(f"Students type {first}" if first else "This machine is on no network yet.")
        lines += [f"  or, on another of this machine's networks, {other}" for other in others]
    print("\n".join(lines), flush=True)
