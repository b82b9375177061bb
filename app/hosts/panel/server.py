"""Panel's server, with one session for each visitor."""

import errno
import gc
import logging
import math
import os
import re
import signal
import sys
import webbrowser
from dataclasses import replace
from functools import partial
from threading import Thread

import panel as pn
from bokeh.core.templates import get_env
from bokeh.events import ConnectionLost
from panel.io.resources import DIST_DIR, LOCAL_DIST
from tornado.web import StaticFileHandler

from aplab.app.data.limits import MEGABYTE
from aplab.app.features.lessons.library import Library
from aplab.app.hosts.handout import writing_handout
from aplab.app.model.setup import Setup
from aplab.app.session import Session, page_features
from aplab.assets import FOLDER

from . import handlers
from .addresses import Site
from .budget import FULL, Budget, Visit, tune_the_heap
from .conversation import Conversation
from .gate import Gate
from .inbox import PIECE
from .threads import ThreadScheduler
from .view import LabView

LARGEST_MESSAGE = 10 * PIECE  # bytes: a piece is escaped as JSON twice


class Classroom:
    def __init__(self, home: Setup, site: Site, library: Library, megabytes: float) -> None:
        self._home, self._scheduler = home, ThreadScheduler()
        self._budget = Budget(megabytes * MEGABYTE)
        try:
            Session((), home, Visit(self._budget))  # refuses a bad setup before anything listens
        except ValueError as error:
            too_little = f"{megabytes} MB is too little for one visitor. Raise --memory."
            raise ValueError(too_little if str(error) == FULL else error) from None
        source = (FOLDER / "templates" / "page.html").read_text(encoding="utf-8")
        self._template = get_env().from_string(source, {"scripts": handlers.script_addresses()})
        self.server = self._listen(site)
        self.site = replace(site, port=self.server.port)
        self.addresses = self.site.class_addresses() if site.share or site.public_url else []
        self._features = page_features(library, writing_handout, True, *self.addresses[:1])

    def page(self) -> LabView:
        document, visit = pn.state.curdoc, Visit(self._budget)
        pn.state.rel_path = (
            "panel"  # where its styles are, since static/ misses them under a prefix
        )
        document.template = self._template
        # A lost connection is the player's business.
        document.config.update(reconnect_session=False, notify_connection_status=False)
        view = LabView(owns_page=True, sizing_mode="stretch_width", margin=0)
        conversation: Conversation = Conversation(
            partial(Session, self._features, self._home, visit),
            visit,
            view.send,
            self._scheduler,
            lambda session: visit.settle(session.state, not conversation.inbox.is_empty),
        )

        def leave(_: object) -> None:
            conversation.close()
            visit.claims = {}

        view.on_msg(lambda event: conversation.receive(event.data))
        document.on_event(ConnectionLost, leave)
        document.on_session_destroyed(leave)
        return view

    def _listen(self, site: Site) -> pn.io.server.Server:
        # The page's links are relative, so a proxy may pass the prefix on or strip it.
        anywhere = f"(?:{re.escape(site.prefix)})?"
        scripts = "|".join(map(re.escape, handlers.SCRIPTS))
        gate = Gate(site, self._budget, self._home.dataset, lambda: self.server.get_sessions())
        try:
            return pn.serve(
                dict.fromkeys(("/", site.prefix or "/"), self.page),
                title="Affinity Lab",
                address=site.listen,
                port=site.port,
                auth_provider=gate,
                websocket_origin="*",  # the gate is stricter than a list can be
                extra_patterns=[
                    (f"{anywhere}/health", handlers.Health),
                    (f"{anywhere}/scripts/({scripts})", handlers.Script),
                    (f"{anywhere}/panel/{LOCAL_DIST}(.*)", StaticFileHandler, {"path": DIST_DIR}),
                ],
                http_server_kwargs={"max_body_size": PIECE},
                compress_response=True,
                websocket_max_message_size=LARGEST_MESSAGE,
                websocket_ping_interval=30,  # notices a laptop that has gone without a word
                keep_alive_milliseconds=0,
                unused_session_lifetime_milliseconds=10_000,
                check_unused_sessions_milliseconds=5_000,
                **dict.fromkeys(("location", "show", "start", "verbose"), False),
            )
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise OSError(f"Port {site.port} is in use. Choose another with --port.") from None
            reason = f"{site.listen}, port {site.port}: {error.strerror}"
            raise OSError(f"Cannot listen on {reason}.") from None


def serve(
    home: Setup, site: Site, library: Library, *, open_browser: bool, megabytes: float = math.inf
) -> None:
    pn.config.browser_info = False
    for library_log in ("bokeh", "panel.viewable", "tornado.access", "tornado.general"):
        logging.getLogger(library_log).setLevel(logging.CRITICAL)  # the terminal shows the address
    room = Classroom(home, site, library, megabytes)
    tune_the_heap()
    gc.freeze()  # the libraries stay for good, so the collector need not keep visiting them
    gc.set_threshold(50_000)  # frames make many small objects, and next to no cycles
    sys.setswitchinterval(0.001)  # the event loop waits this long for a busy thread, many times
    for stop in (signal.SIGINT, signal.SIGTERM):
        # An ordinary exit would wait for threads whose work nobody wants any more.
        signal.signal(stop, lambda *_: os._exit(0))
    _announce(room)
    if open_browser:  # in a thread, because some browsers return only when they are closed
        Thread(target=webbrowser.open, args=[room.site.local_address], daemon=True).start()
    Thread(target=lambda: list(map(handlers.compressed, handlers.SCRIPTS)), daemon=True).start()
    room.server.start()
    room.server.io_loop.start()


def _announce(room: Classroom) -> None:
    lines = [f"Affinity Lab is at {room.site.local_address} (Ctrl+C stops it)"]
    if room.addresses:
        first, *others = room.addresses
        lines.append(f"Students type {first}")
        lines += [f"  or, on another of this machine's networks, {other}" for other in others]
    elif room.site.share:
        lines.append("This machine is on no network yet.")
    print("\n".join(lines), flush=True)
