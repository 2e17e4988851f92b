"""Pre-render the frames of each explorer, so that its sliders work on a static page."""

import io
import itertools
import json
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import rarelearn as rl

MAX_FRAMES = 100  # per explorer; each of its sliders has the same limit on its values


def select_slider_values(slider: Any, max_count: int) -> list[float]:
    """Return up to `max_count` values of `slider`, including its min, max and initial value."""
    last_step = round((slider.max - slider.min) / slider.step)
    initial_step = round((slider.value - slider.min) / slider.step)
    steps = np.unique(np.linspace(0, last_step, min(max_count, last_step + 1)).round()).astype(int)
    if initial_step not in steps:
        steps[1 + np.abs(steps[1:-1] - initial_step).argmin()] = initial_step
    return [round(slider.min + step * slider.step, 10) for step in sorted(steps.tolist())]


def render_explorer(name: str, site_directory: Path) -> str:
    """Write the frames of ``rl.explore.<name>()`` into `site_directory`, and return its HTML."""
    explorer = getattr(rl.explore, name)()
    sliders = list(explorer.sliders.values())
    values_per_slider = max(3, round(MAX_FRAMES ** (1 / len(sliders))))
    grid = [select_slider_values(slider, values_per_slider) for slider in sliders]
    initial_indices = [
        values.index(round(slider.value, 10)) for slider, values in zip(sliders, grid, strict=True)
    ]
    inputs_html = "".join(
        f'<label><span>{escape(slider.description)}</span><input type="range" min="0" '
        f'max="{len(values) - 1}" value="{i}" autocomplete="off">'
        f"<output>{values[i]:g}</output></label>"
        for slider, values, i in zip(sliders, grid, initial_indices, strict=True)
    )
    image_html = (
        f'<img src="../_frames/{name}/{"-".join(map(str, initial_indices))}.png" '
        f'alt="{escape(explorer.description)}"><p role="status">{escape(explorer.summary)}</p>'
    )
    alt = explorer.description.removesuffix(explorer.summary)
    summaries = {}
    frame_directory = site_directory / "_frames" / name
    frame_directory.mkdir(parents=True, exist_ok=True)
    for indices in itertools.product(*(range(len(values)) for values in grid)):
        explorer.move(*(values[i] for values, i in zip(grid, indices, strict=True)))
        key = "-".join(map(str, indices))
        summaries[key] = explorer.summary
        image = Image.open(io.BytesIO(explorer.picture)).convert("RGB")
        image.quantize(128, Image.Quantize.FASTOCTREE).save(frame_directory / f"{key}.png")
    data = escape(json.dumps({"name": name, "alt": alt, "stops": grid, "summaries": summaries}))
    return f'<div class="explorer" data-frames="{data}">{inputs_html}{image_html}</div>'
