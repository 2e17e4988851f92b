"""Tests of every explorer at each corner of its sliders' ranges. Select one with ``-k NAME``."""

import itertools

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import rarelearn as rl

pytestmark = pytest.mark.slow

EXPLORER_NAMES = [name for name in rl.explore.__all__ if name.islower()]


def measure_overflow_pixels(figure):
    """Return the largest distance, in pixels, by which the drawing extends past the figure."""
    bbox = figure.get_tightbbox(FigureCanvasAgg(figure).get_renderer())
    width, height = figure.get_size_inches()
    return figure.dpi * max(-bbox.x0, -bbox.y0, bbox.x1 - width, bbox.y1 - height)


@pytest.mark.parametrize("name", EXPLORER_NAMES)
def test_figure_and_description_are_valid_at_every_corner(name):
    view = getattr(rl.explore, name)()
    sliders = view.sliders.values()
    summaries = set()
    for corner in itertools.product(*((slider.min, slider.max) for slider in sliders)):
        view.move(*corner)
        assert measure_overflow_pixels(view.figure) < 1, corner
        assert "nan" not in view.summary.split()
        assert view.description.endswith(view.summary)
        summaries.add(view.summary)
    assert len(summaries) > 1
