"""Who may ask for the page and open its socket."""

from collections.abc import Callable

from bokeh.server.auth_provider import AuthProvider
from bokeh.server.session import ServerSession
from bokeh.util.token import get_session_id
from tornado.ioloop import IOLoop
from tornado.web import Finish, RequestHandler
from tornado.websocket import WebSocketHandler

from aplab.app.data.dataset import Dataset
from aplab.app.scene.markup import html

from .addresses import Site
from .budget import VISIT_BYTES, Budget, Visit

UNKNOWN_NAME = "Affinity Lab does not know this name. Start it with --public-url to add it."


class Gate(AuthProvider):
    """Bokeh asks this before any request that could make or join a session."""

    def __init__(
        self, site: Site, budget: Budget, home: Dataset, sessions: Callable[[], list[ServerSession]]
    ) -> None:
        self.site, self._budget, self._home, self._sessions = site, budget, home, sessions
        super().__init__()

    login_url = "/"  # required, though nobody logs in

    async def get_user_async(self, handler: RequestHandler) -> str:
        request = handler.request
        if not self.site.answers_to(request.host_name):
            _refuse(handler, 403, UNKNOWN_NAME)
        if isinstance(handler, WebSocketHandler):
            self._check_socket(handler)
        elif request.path == self.site.prefix:
            handler.redirect(f"{self.site.prefix}/", permanent=True)
            raise Finish
        elif request.path not in ("/", f"{self.site.prefix}/"):
            _refuse(handler, 404, "There is no such page.")
        elif any(
            name.lower().startswith("bokeh-") for name in (*request.arguments, *request.headers)
        ):
            _refuse(handler, 403, "Nobody can join another's visit.")
        else:
            self._check_room(handler)
        return "visitor"

    def _check_socket(self, handler: WebSocketHandler) -> None:
        request = handler.request
        own = [f"{scheme}://{request.host.lower()}" for scheme in ("http", "https")]
        if request.headers.get("Origin", own[0]).lower() not in (*own, self.site.public_origin):
            _refuse(handler, 403, "Pages of other origins cannot connect.")
        try:
            wanted = get_session_id(request.headers["Sec-WebSocket-Protocol"].split(",")[1].strip())
        except Exception:
            wanted = None
        connected = [session.id for session in self._sessions() if session.connection_count]
        if wanted is None or wanted in connected:
            _refuse(handler, 403, "Nobody can join another's visit.")
        if len(connected) * VISIT_BYTES > 2 * self._budget.limit:  # sockets that never speak
            _refuse(handler, 503, "Affinity Lab is full.")
        IOLoop.current().add_callback(_answer_at_once, handler)

    def _check_room(self, handler: RequestHandler) -> None:
        try:
            Visit(self._budget).admit_data(self._home)  # the claim that lasts is made on arrival
        except ValueError:
            _refuse(handler, 503, html("full"))


def _answer_at_once(socket: WebSocketHandler) -> None:
    if socket.ws_connection:
        socket.set_nodelay(True)  # or every small answer waits 40 ms for company


def _refuse(handler: RequestHandler, status: int, text: str) -> None:
    handler.set_status(status)
    handler.set_header("Cache-Control", "no-store")
    raise Finish(str(text))
