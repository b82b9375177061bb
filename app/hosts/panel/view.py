"""The player as a Panel component. It carries messages both ways, and nothing else."""

from base64 import b64encode
from contextvars import Context
from itertools import count

import panel as pn
import param
from panel.custom import JSComponent

from aplab.app.hosts.bundle import script

_serial_numbers = count(1)


class LabView(JSComponent):
    owns_page = param.Boolean(False, doc="The keyboard and the address bar are ours to use.")
    latest = param.String()

    _esm = script("panel") + "export const render = (view) => transport.render(view, parts);"

    def send(self, update: bytes) -> None:
        if pn.config.comms in ("vscode", "ipywidgets"):
            # Over jupyter_bokeh, Panel's messages go nowhere, but a parameter's changes arrive.
            self.param.update(latest=f"{next(_serial_numbers)} {b64encode(update).decode()}")
        else:
            # With no current document, Panel sends on Bokeh's next tick. Its own queue can strand
            # the last message of a burst. Colab's channel takes only text.
            Context().run(self._send_msg, update if self.owns_page else b64encode(update).decode())
