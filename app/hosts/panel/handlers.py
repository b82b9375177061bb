"""What the server answers besides Panel's own page and socket."""

import gzip
from functools import cache
from hashlib import sha256

from bokeh.settings import settings
from panel.io.resources import DIST_DIR
from tornado.web import RequestHandler

# Panel's script imports Bokeh's widgets and tables. The page has no use for the rest of Bokeh.
_BOKEH = ("bokeh", "bokeh-widgets", "bokeh-tables")
SCRIPTS = {
    file.name: file
    for file in (
        *DIST_DIR.glob("bundled/reactiveesm/*/dist/es-module-shims.min.js"),
        *(settings.bokehjs_path() / "js" / f"{name}.min.js" for name in _BOKEH),
        DIST_DIR / "panel.min.js",
    )
}


def script_addresses() -> list[str]:
    """Relative, so that a proxy may put the page under any path."""
    digests = {name: sha256(file.read_bytes()).hexdigest()[:16] for name, file in SCRIPTS.items()}
    return [f"scripts/{name}?v={digest}" for name, digest in digests.items()]


class Script(RequestHandler):
    """Compressed once. Doing so for each visitor would cost more than all the rest of a visit."""

    def get(self, name: str) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", "max-age=31536000, immutable")  # the URL has its hash
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(compressed(name))
        else:
            self.write(SCRIPTS[name].read_bytes())

    def compute_etag(self) -> None:
        return None


@cache
def compressed(script: str) -> bytes:
    return gzip.compress(SCRIPTS[script].read_bytes(), 6)


class Health(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"status": "ok"})

    head = get
