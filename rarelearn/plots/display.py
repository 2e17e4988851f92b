"""Rendering and displaying figures in a notebook, with alternative text."""

import base64
import io
from html import escape
from typing import Any

from matplotlib.figure import Figure

DISPLAY_DPI = 100
# On save, `course.save_hook` removes the widget view from each output that has this metadata.
STATIC_FALLBACK_METADATA: dict[str, Any] = {"rarelearn": {}}


def render_png(figure: Figure, dpi: int = 150, compress_level: int = 6) -> bytes:
    """Return `figure` as PNG bytes."""
    buffer = io.BytesIO()
    figure.savefig(
        buffer,
        format="png",
        dpi=dpi,
        metadata={"Software": None},
        pil_kwargs={"compress_level": compress_level},
    )
    return buffer.getvalue()


def render_description_html(alt: str) -> str:
    """Return `alt` as an HTML caption, because JupyterLab drops an image's alternative text."""
    text = escape(" ".join(alt.split()))
    return f"<details><summary><small>Figure description</small></summary>{text}</details>"


def display_png(
    image: bytes, width_inches: float, alt: str, widget_bundle: dict[str, Any] | None = None
) -> None:
    """Display a PNG `image` with the alternative text `alt`.

    A front end that supports widgets shows `widget_bundle` instead, until the notebook is saved.
    """
    from IPython.display import display

    alt = " ".join(alt.split())
    bundle = {"image/png": base64.b64encode(image).decode(), "text/plain": f"Figure: {alt}"}
    metadata = {"image/png": {"width": round(width_inches * DISPLAY_DPI), "alt": alt}}
    if widget_bundle:
        bundle |= widget_bundle
        metadata |= STATIC_FALLBACK_METADATA
    display(bundle, metadata=metadata, raw=True)


def show(alt: str) -> None:
    """Display the current figure with its alternative text, in place of ``plt.show()``.

    Parameters
    ----------
    alt : str
        Alternative text that describes the figure.
    """
    import matplotlib.pyplot as plt
    from IPython.display import display

    figure = plt.gcf()
    display_png(render_png(figure), figure.get_figwidth(), alt)
    display({"text/html": render_description_html(alt), "text/plain": ""}, raw=True)
    plt.close(figure)
