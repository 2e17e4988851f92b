"""Helpers that read the plotted data back from Axes."""

import pandas as pd


def get_lines(ax):
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def get_bars(ax):
    names = [label.get_text() for label in ax.get_yticklabels()]
    return pd.Series([bar.get_width() for bar in ax.patches], names)
