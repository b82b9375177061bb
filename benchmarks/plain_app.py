"""The rival: a plain Panel app that redraws the same scene from Python callbacks.

It has our engine, scene functions and plot, so the architecture is what differs. It follows
Panel's advice: the figure is built once, panes keep their size, and updates are sent together.
It has none of the sweeps, charts or links that our page also computes.
"""

import argparse
import io
import logging
import socket
from dataclasses import replace

import msgspec
import numpy as np
import panel as pn
from bokeh.events import PanEnd
from bokeh.models import ColumnDataSource

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.hosts.plot import stage_plot
from aplab.app.model.cache import Cache
from aplab.app.model.prepared import PreparedData
from aplab.app.model.run import Run
from aplab.app.model.view import Phase, View
from aplab.app.scene.frames import Frames, as_json, frame
from aplab.app.scene.moment import Moment
from aplab.engine.notation import letter_names

STAGE = {"width": 780, "height": 420}


class PlainApp(pn.viewable.Viewer):
    def __init__(self, points: np.ndarray, damping: float) -> None:
        super().__init__()
        self.plot = stage_plot()
        self.plot.update(sizing_mode="fixed", **STAGE)
        self.plot.x_range.end, self.plot.y_range.end = STAGE.values()
        self.sources = {source.name: source for source in self.plot.select(ColumnDataSource)}
        self.caption = pn.pane.HTML(width=780, height=90)
        self.detail = pn.pane.HTML(width=440, height=360, styles={"overflow": "hidden"})

        widgets = pn.widgets
        self.step, self.play = widgets.Button(name="Step"), widgets.Toggle(name="Play")
        self.speed = widgets.IntInput(name="Speed", value=5, width=90)
        self.timeline = widgets.IntSlider(name="Timeline", end=1000)
        self.preference = widgets.IntSlider(name="Preference", start=-1, end=200, value=-1)
        self.damping = widgets.FloatSlider(name="Damping", end=0.95, step=0.05, value=damping)
        self.point = widgets.IntInput(name="Point", value=-1, width=90)
        self.tab = widgets.Select(name="Tab", options=["why", "matrices"], width=90)
        self.file = widgets.FileInput()
        self.clock = pn.state.add_periodic_callback(self.advance, 200, start=False)

        self.step.on_click(self.advance)
        self.play.param.watch(self.toggle, "value")
        self.file.param.watch(lambda event: self.load(read(io.BytesIO(event.new))), "value")
        self.plot.on_event(PanEnd, self.drop)
        for widget in (self.preference, self.damping):
            widget.param.watch(self.restart, "value")
        for widget in (self.timeline, self.point, self.tab):
            widget.param.watch(self.redraw, "value")
        self.load(points)

    def __panel__(self) -> pn.Row:
        transport = pn.Row(self.step, self.play, self.speed, self.point, self.tab)
        return pn.Row(
            pn.Column(transport, self.plot, self.caption, self.timeline),
            pn.Column(self.preference, self.damping, self.file, self.detail),
        )

    def load(self, points: np.ndarray) -> None:
        self.prepared = PreparedData(
            Dataset("", letter_names(len(points)), points), Settings(), Cache()
        )
        self.restart(new_points=True)

    def drop(self, event: PanEnd) -> None:
        points = self.prepared.dataset.points.copy()
        nearest = np.hypot(*(self.film.stage.xy - (event.x, event.y)).T).argmin()
        points[nearest] = self.film.stage.to_data(event.x, event.y)
        self.load(points)

    def restart(self, *_: object, new_points: bool = False) -> None:
        settings, step = Settings(damping=self.damping.value), self.preference.value
        if step >= 0:
            settings = replace(settings, preference=self.prepared.scale.at(step / 200))
        self.run = Run(self.prepared, settings)  # it computes no further than what is shown
        self.redraw(new_points=new_points)

    def toggle(self, _: object) -> None:
        self.clock.period = 1000 // self.speed.value
        self.clock.running = self.play.value

    def advance(self, *_: object) -> None:
        is_over = self.run.finished and self.timeline.value >= self.run.last
        self.timeline.value = 0 if is_over else self.timeline.value + 1

    @pn.io.hold()
    def redraw(self, *_: object, new_points: bool = False) -> None:
        point, iteration = self.point.value, self.timeline.value
        view = View(tab=self.tab.value, **STAGE)
        if point >= 0:
            view = view.but(point=point, candidate=(point + 1) % len(self.prepared.dataset))
            self.run.snapshot(max(iteration - 1, 0))  # in order, so that nothing is replayed
        self.run.snapshot(iteration)
        iteration = min(iteration, self.run.last)
        self.film = Frames(self.run, view)
        drawn = frame(Moment(self.run, view, self.film.stage, iteration, Phase.DECISION))
        sources = drawn["sources"] | (self.film.backdrop() if new_points else {})
        for name, columns in msgspec.json.decode(as_json(sources)).items():
            if "font" in columns:
                columns["font"] = [f"{size}px" for size in columns["font"]]
            self.sources[name].data = columns  # Bokeh sends only the sources that differ
        slots = {name: str(text) for name, text in drawn["slots"].items()}
        words = [slots.pop(name) for name in ("iteration", "status", "caption", "drawn", "change")]
        # The load test reads from this which of its changes have been answered.
        receipt = f"[{self.preference.value} {self.damping.value:.2f} {point}]"
        self.caption.object = " · ".join([*words, receipt])
        self.detail.object = "".join(slots.values())


def read(file: object) -> np.ndarray:
    return np.loadtxt(file, delimiter=",", skiprows=1)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--damping", type=float, default=Settings.damping)
    parser.add_argument("--port", type=int, default=0)
    args = parser.parse_args()
    points = read(args.file)
    logging.getLogger("bokeh").setLevel(logging.ERROR)
    with socket.create_server(("127.0.0.1", args.port)) as probe:  # the origin has to name it
        port = probe.getsockname()[1]
    server = pn.serve(
        lambda: PlainApp(points, args.damping),
        address="127.0.0.1",
        port=port,
        websocket_origin=f"127.0.0.1:{port}",
        location=False,
        show=False,
        start=False,
        verbose=False,
    )
    print(f"http://127.0.0.1:{server.port}/", flush=True)
    server.run_until_shutdown()


if __name__ == "__main__":
    main()
