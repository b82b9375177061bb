"""What the Share dialog shows. It is made when the dialog opens, since a QR code takes time."""

from urllib.parse import urlsplit

from markupsafe import Markup

from aplab.app.data.limits import PAGE_BYTES
from aplab.app.model.state import State
from aplab.app.scene.markup import html

from .links import Link
from .scenes import SharedView, cursor_of
from .visit import Sharing

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
MOST_IN_CODE = 1_700  # characters; a denser code cannot be scanned off a screen


def dialog(state: State, page_address: str) -> str:
    sharing = state.part(Sharing)
    is_local = urlsplit(page_address).hostname in THIS_COMPUTER
    base = (sharing.class_address if is_local else None) or page_address
    link = url = None
    if sharing.has_address:
        link = Link.to(SharedView.of(state).for_others(), state.home.dataset)
        url = None if link.needs_browser else f"{base}#{link.at(cursor_of(state.place))}"
    is_private = is_local and not sharing.class_address
    has_code = url and len(url.encode()) <= MOST_IN_CODE and not is_private
    return html(
        "share_dialog",
        link=link,
        url=url,
        code=_qr_code(url) if url and has_code else None,
        is_private=is_private,
        concealed=state.view.concealed,
        limit=PAGE_BYTES,
    )


def _qr_code(url: str) -> Markup:
    import segno

    code = segno.make_qr(url, error="L")
    return Markup(code.svg_inline(omitsize=True, light="white"))
