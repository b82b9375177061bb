"""Students without browsers: clients that speak each app's real protocol over a real socket."""

import asyncio
import random
import re
from collections.abc import AsyncIterator
from itertools import count
from time import perf_counter

import msgspec
from isal import isal_zlib
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

SPEED = 5  # iterations a second
CHANGE_EVERY = 10  # seconds
POINTS = 25
PATIENCE = 120
STAGES = [(780, 420), (780, 440), (840, 420), (900, 500), (380, 340), (760, 380), (820, 460)]


class Visitor:
    """Joins, plays without end, and changes a slider or the selection now and then."""

    def __init__(self, address: str, seed: int) -> None:
        self.address, self.random = address, random.Random(seed)
        self.joined = asyncio.Event()  # the first frame has arrived
        self.frames_played = 0
        self.changes: list[list[float | None]] = []  # when asked, and when answered
        self._ids = count()

    async def attend(self) -> None:
        models = await self._connect()
        try:
            async with asyncio.TaskGroup() as group:
                self.begin(models)
                for work in (self._listen(), self._fiddle(), self.play()):
                    group.create_task(work)
        finally:
            self.socket.close()

    async def play(self) -> None:
        """Only for an app whose clock is in the browser."""

    def answered(self) -> None:
        """The latest change is on screen, which settles any earlier ones too."""
        self.joined.set()
        for change in self.changes:
            change[1] = change[1] or perf_counter()

    def send(self, kind: str, content: dict) -> None:
        for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            written = self.socket.write_message(msgspec.json.encode(part).decode())
            written.add_done_callback(lambda done: done.cancelled() or done.exception())

    def send_event(self, name: str, **values: object) -> None:
        entries = {"entries": list(values.items())} if values else {}
        event = {"type": "event", "name": name, "values": {"type": "map", **entries}}
        patch = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self.send("PATCH-DOC", {"events": [patch]})

    async def _connect(self) -> dict:
        fetch = AsyncHTTPClient(max_clients=1000).fetch
        patient = {"request_timeout": PATIENCE, "connect_timeout": PATIENCE}
        page = (await fetch(self.address, **patient)).body.decode()
        for script in re.findall(r'<script[^>]* src="([^"]+)"', page):
            await fetch(
                self.address + script,
                headers={"Accept-Encoding": "gzip"},
                decompress_response=False,
                streaming_callback=lambda chunk: None,
                **patient,
            )
        request = HTTPRequest(self.address.replace("http", "ws", 1) + "ws", **patient)
        token = re.search(r'"token":"([^"]+)"', page)[1]
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token])
        self._messages = self._read()
        await anext(self._messages)
        self.send("PULL-DOC-REQ", {})
        while (message := await anext(self._messages))[0] != "PULL-DOC-REPLY":
            pass
        self.send_event("document_ready")
        return msgspec.json.decode(message[1])["doc"]

    async def _read(self) -> AsyncIterator[tuple[str, str, list[bytes]]]:
        read = self.socket.read_message
        while header := await read():
            header, _, content = msgspec.json.decode(header), await read(), await read()
            buffers = [await read() for _ in range(2 * header.get("num_buffers", 0))]
            yield header["msgtype"], content, buffers[1::2]
        raise ConnectionError("The server closed the socket.")

    async def _listen(self) -> None:
        async for kind, content, buffers in self._messages:
            if kind == "PATCH-DOC":
                self.receive(content, buffers)

    async def _fiddle(self) -> None:
        await self.joined.wait()
        await asyncio.sleep(self.random.uniform(0, CHANGE_EVERY))
        now = {}
        choices = {
            "Preference": range(30, 150),
            "Damping": (0.5, 0.6, 0.65, 0.75, 0.8, 0.9),
            "Point": range(POINTS),
        }
        while True:
            [control] = self.random.choices(list(choices), weights=(2, 1, 3))
            now[control] = self.random.choice(
                [v for v in choices[control] if v != now.get(control)]
            )
            self.changes.append([perf_counter(), None])
            self.change(control, now[control])
            await asyncio.sleep(CHANGE_EVERY)


class Update(msgspec.Struct):
    """Frames are left unparsed: a real class would do that on its own machines."""

    outline: dict | None = None
    answered: int = 0
    frames: list[tuple[int, msgspec.Raw]] | None = None
    coming: int | None = None


class OurVisitor(Visitor):
    """Asks for frames as assets/player/core/player.js does."""

    def begin(self, document: dict) -> None:
        self.model, self.number, self.acknowledged = document["roots"][0]["id"], 0, 0
        self.iteration, self.frames, self.asked = 0, set(), 0
        self.outline = {"generation": 0, "last": 0, "ahead": 0}
        width, height = self.random.choice(STAGES)
        self.command("arrive", width=width, height=height, stored={})

    def change(self, control: str, value: float) -> None:
        name, argument = {
            "Preference": ("slide_preference", "step"),
            "Damping": ("set_damping", "damping"),
            "Point": ("select", "point"),
        }[control]
        self.command(name, **{argument: value})

    def command(self, name: str, **arguments: object) -> None:
        self.number += 1
        self.tell(do=name, arguments=arguments, number=self.number, positions=self.nearby())

    def tell(self, **message: object) -> None:
        cursor = {"place": {"iteration": self.iteration}, "jumps": self.outline.get("jumps", 0)}
        text = msgspec.json.encode(message | cursor).decode()
        self.send_event("data_event", model={"id": self.model}, data=text)

    def receive(self, content: str, buffers: list[bytes]) -> None:
        for buffer in buffers:
            update = msgspec.json.decode(isal_zlib.decompress(buffer), type=Update)
            outline = update.outline or self.outline
            if outline["generation"] != self.outline["generation"]:
                self.frames, self.asked = set(), None if outline["computing"] else self.iteration
            self.outline, self.acknowledged = outline, update.answered or self.acknowledged
            if update.frames:
                self.frames |= {position // 3 for position, _ in update.frames}
                self.asked = update.coming and update.coming // 3
            if not outline["computing"]:
                self.iteration = min(self.iteration, outline["last"])
            if self.acknowledged == self.number and self.iteration in self.frames:
                self.answered()
            if self.joined.is_set():
                self.fetch_missing()

    def nearby(self) -> list[int]:
        now, last = self.iteration, self.outline["last"]
        return [3 * t + 2 for t in range(now, min(now + self.outline["ahead"], last) + 1)]

    def fetch_missing(self) -> None:
        now, outline = self.iteration, self.outline
        soon = range(now, min(now + outline["ahead"] // 2, outline["last"]) + 1)
        first = next((t for t in soon if t not in self.frames), None)
        if first is not None and (self.asked is None or self.asked != first <= now + 1):
            self.asked = first
            missing = [position for position in self.nearby() if position // 3 not in self.frames]
            self.tell(generation=outline["generation"], positions=missing)

    async def play(self) -> None:
        await self.joined.wait()
        due = perf_counter()
        while True:
            due = max(due + 1 / SPEED, perf_counter())
            await asyncio.sleep(due - perf_counter())
            if self.iteration >= self.outline["last"] and not self.outline["computing"]:
                self.iteration, self.frames_played = 0, self.frames_played + 1
            elif self.iteration + 1 in self.frames:
                self.iteration, self.frames_played = self.iteration + 1, self.frames_played + 1
            self.fetch_missing()


class PlainVisitor(Visitor):
    def begin(self, document: dict) -> None:
        self.widgets, self.values = {}, {"Preference": -1, "Damping": 0.7, "Point": -1}
        self._find_widgets(document)
        self.joined.set()  # the first frame is part of the document
        self._assign("Play", "active", True)

    def change(self, control: str, value: float) -> None:
        self.values[control] = value
        self._assign(control, "value", value)

    def receive(self, content: str, buffers: list[bytes]) -> None:
        self.frames_played += "Iteration " in content
        if "[{Preference} {Damping:.2f} {Point}]".format(**self.values) in content:
            self.answered()

    def _assign(self, widget: str, attribute: str, value: object) -> None:
        change = {"model": {"id": self.widgets[widget]}, "attr": attribute, "new": value}
        self.send("PATCH-DOC", {"events": [{"kind": "ModelChanged", **change}]})

    def _find_widgets(self, node: object) -> None:
        if isinstance(node, dict):
            attributes = node.get("attributes", {})
            if isinstance(name := attributes.get("title") or attributes.get("label"), str):
                self.widgets[name] = node["id"]
            node = list(node.values())
        for child in node if isinstance(node, list) else ():
            self._find_widgets(child)
