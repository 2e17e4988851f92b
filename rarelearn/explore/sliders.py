"""`Explorer`, a figure that is redrawn when its sliders change."""

from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

import ipywidgets
import matplotlib
from matplotlib.figure import Figure

from ..plots.display import (
    DISPLAY_DPI,
    STATIC_FALLBACK_METADATA,
    display_png,
    render_description_html,
    render_png,
)
from ..plots.style import STYLE

WIDGET_VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
NO_AUTO_LAYOUT: Any = {"figure.constrained_layout.use": False, "figure.autolayout": False}
# In a narrow window, a slider's track wraps below its label instead of shrinking.
SLIDER_CSS = (
    "<style>.rl-slider {flex-wrap: wrap; height: auto} .rl-slider .widget-label {text-align: left}"
    ".rl-slider .slider-container {flex: 1 1 130px; min-height: 28px; align-content: center}"
    "</style>"
)


class Slider(NamedTuple):
    """A slider's `label`, initial `value` and range. An int `step` gives an integer slider."""

    label: str
    value: float
    low: float
    high: float
    step: float


class Explorer:
    """Sliders, a figure and a one-line summary. A saved notebook keeps the initial image.

    Parameters
    ----------
    draw : callable
        Called as ``draw(*axes, **values)`` on cleared Axes. Returns the summary text.
    alt : str
        Alternative text that describes the figure.
    panels : int
        The number of Axes, side by side.
    size : tuple
        The figure's width and height in inches.
    **sliders : Slider
        One for each keyword argument of `draw`.

    Examples
    --------
    >>> def draw_bar(ax, events):
    ...     ax.bar(["events"], [events])
    ...     return f"{events} events"
    >>> view = Explorer(draw_bar, alt="One bar.", events=Slider("Events", 5, 1, 20, 1))
    >>> view.sliders["events"].value = 7
    >>> view.summary
    '7 events'
    """

    def __init__(
        self,
        draw: Callable[..., str],
        *,
        alt: str,
        panels: int = 1,
        size: tuple[float, float] = (7.2, 3.6),
        **sliders: Slider,
    ) -> None:
        self._draw = draw
        self._alt = alt
        self.sliders = {name: _create_slider_widget(slider) for name, slider in sliders.items()}
        self._image_widget = ipywidgets.Image(
            width=round(size[0] * DISPLAY_DPI), layout={"max_width": "100%"}
        )
        self._caption_widget = ipywidgets.HTML()
        self._container = ipywidgets.VBox([*self.sliders.values(), self._image_widget])
        with matplotlib.rc_context(STYLE):
            self.figure = Figure(figsize=size)
            self.figure.subplots(1, panels)
        self._redraw()
        # Freeze the layout, so that the Axes keep their positions and a redraw renders only once.
        with matplotlib.rc_context(NO_AUTO_LAYOUT):
            self.figure.set_layout_engine(None)
        for widget in self.sliders.values():
            widget.observe(self._redraw, "value")

    def move(self, *values: float) -> None:
        """Set the sliders to `values`, in declaration order, and redraw once."""
        for widget, value in zip(self.sliders.values(), values, strict=True):
            widget.unobserve(self._redraw, "value")
            widget.value = value
            widget.observe(self._redraw, "value")
        self._redraw()

    @property
    def picture(self) -> bytes:
        """The current figure, as PNG bytes."""
        return bytes(self._image_widget.value)

    def _redraw(self, change: Any = None) -> None:
        values = {name: round(widget.value, 10) for name, widget in self.sliders.items()}
        with matplotlib.rc_context(STYLE | NO_AUTO_LAYOUT):
            for ax in self.figure.axes:
                ax.clear()
            self.summary: str = self._draw(*self.figure.axes, **values)
            self._image_widget.value = render_png(self.figure, dpi=120, compress_level=1)
        self._caption_widget.value = (
            f'{SLIDER_CSS}<div style="line-height: 1.4">{self._render_caption_html()}</div>'
        )

    def _render_caption_html(self) -> str:
        status = f'<p role="status">{escape(self.summary)}</p>'
        return status + render_description_html(self.description)

    @property
    def description(self) -> str:
        """The alternative text, followed by the current summary."""
        return f"{self._alt} {self.summary}"

    def _ipython_display_(self) -> None:
        from IPython.display import display

        widget_bundle = _build_widget_bundle(self._container) | {"text/plain": self.summary}
        display_png(self.picture, self.figure.get_figwidth(), self.description, widget_bundle)
        caption = {"text/html": self._render_caption_html(), "text/plain": ""}
        display(
            caption | _build_widget_bundle(self._caption_widget),
            metadata=STATIC_FALLBACK_METADATA,
            raw=True,
        )


def _build_widget_bundle(widget: Any) -> dict[str, Any]:
    """Return the MIME bundle that makes a Jupyter front end display `widget`."""
    return {
        WIDGET_VIEW_MIME_TYPE: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    }


def _create_slider_widget(slider: Slider) -> Any:
    options = {
        "description": slider.label,
        "value": slider.value,
        "min": slider.low,
        "max": slider.high,
        "step": slider.step,
        "style": {"description_width": "200px"},
        "layout": {"width": "600px", "max_width": "95%"},
        "_dom_classes": ["rl-slider"],
    }
    if isinstance(slider.step, int):
        return ipywidgets.IntSlider(**options)
    decimals = len(f"{slider.step:f}".rstrip("0").partition(".")[2])
    return ipywidgets.FloatSlider(readout_format=f".{decimals}f", **options)
