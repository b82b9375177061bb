"""The Bokeh plot, built once and empty. The player fills its sources by name."""

from math import pi
from typing import Any

from bokeh.core.properties import field, value
from bokeh.models import (
    Arc,
    ColumnDataSource,
    GlyphRenderer,
    ImageURL,
    Plot,
    Quadratic,
    Range1d,
    Scatter,
    Segment,
    Text,
)

from aplab.app.scene import palette

FONT = value("system-ui, sans-serif")


def stage_plot() -> Plot:
    sources: dict[str, ColumnDataSource] = {}
    renderers = []
    for name, glyph in _layers():
        if name not in sources:
            sources[name] = ColumnDataSource(name=name)
        used = (getattr(glyph, spec) for spec in glyph.dataspecs())
        columns = [getattr(spec, "field", spec) for spec in used]
        sources[name].data.update({column: [] for column in columns if isinstance(column, str)})
        # The points and all above them get a canvas of their own, which moving arrows leave alone.
        level = "overlay" if "points" in sources else "glyph"
        renderers.append(GlyphRenderer(data_source=sources[name], glyph=glyph, level=level))
    return Plot(
        renderers=renderers,
        x_range=Range1d(0, 1),
        y_range=Range1d(0, 1),
        sizing_mode="stretch_both",
        toolbar_location=None,
        outline_line_color=None,
        min_border=0,
        context_menu=None,
    )


def _layers() -> list[tuple[str, Any]]:
    """From back to front."""
    line = {"line_width": "width", "line_alpha": "alpha"}
    words: dict[str, Any] = {
        "text_font": FONT,
        "text_font_style": "bold",
        "text_font_size": field("font"),
        "text_color": "colour",
        "text_align": "center",
        "text_baseline": "middle",
    }
    head: dict[str, Any] = {"x": "x1", "y": "y1", "size": "head", "angle": "angle"}
    head |= {"marker": "triangle", "fill_alpha": "alpha", "line_color": None}
    marker: dict[str, Any] = {"marker": "marker", "size": "size", "angle": "angle", **line}
    marker |= {"fill_color": "colour", "fill_alpha": "alpha", "line_color": "edge"}
    backing: dict[str, Any] = {"background_fill_color": "white", "background_fill_alpha": 0.8}
    ring: dict[str, Any] = {"line_width": "width"}
    clockwise: dict[str, Any] = {"start_angle": pi / 2, "end_angle": "end", "direction": "clock"}
    return [
        ("grid", Segment(line_color="#eef1f5")),
        ("ticks", Text(text_font=FONT, text_font_size=field("font"), text_color="#6b7684")),
        ("links", Segment(line_color="colour", line_width="width", line_alpha=0.6)),
        ("availability", Quadratic(line_color=palette.AVAILABILITY, line_dash=[6, 4], **line)),
        ("availability", Scatter(fill_color=palette.AVAILABILITY, **head)),
        ("responsibility", Quadratic(line_color=palette.RESPONSIBILITY, **line)),
        ("responsibility", Scatter(fill_color=palette.RESPONSIBILITY, **head)),
        ("pulses", Scatter(size="size", fill_color="colour", line_color="white")),
        ("ballots", Scatter(size="size", fill_color="white", line_color=palette.TRACK, **ring)),
        ("ballots", Arc(radius="radius", line_color="colour", **ring, **clockwise)),
        ("points", Scatter(**marker)),
        ("exemplars", Scatter(**marker)),
        ("pictures", ImageURL(url="url", x="x", y="y", w="side", h="side", anchor="center")),
        ("centres", Scatter(marker="x", size="size", line_color="white", line_width=7)),
        ("centres", Scatter(marker="x", size="size", line_color=palette.INK, line_width=4)),
        ("labels", Text(**words)),
        ("rings", Scatter(size="size", fill_color=None, line_color="colour", line_width="width")),
        ("tags", Text(**words, **backing)),
        ("lit", Scatter(size="size", fill_color="#facc15", fill_alpha=0.4, line_color=None)),
    ]
