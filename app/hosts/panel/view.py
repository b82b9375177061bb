"""The player as a Panel component. It carries messages both ways, and nothing else."""

from base64 import b64encode
from contextvars import Context

import param
from panel.custom import JSComponent

from aplab.app.hosts.bundle import script


class LabView(JSComponent):
    owns_page = param.Boolean(False, doc="The keyboard and the address bar are ours to use.")

    _esm = script("panel") + "export const render = (view) => transport.render(view, parts);"

    def send(self, update: bytes) -> None:
        # jupyter_bokeh, which VS Code and Colab use, cannot carry bytes.
        message = update if self.owns_page else b64encode(update).decode()
        # With no current document, Panel sends on Bokeh's next tick. Its own queue can strand
        # the last message of a burst.
        Context().run(self._send_msg, message)
