"""Hypothesis strategies shared by the statistics tests."""

import numpy as np
from hypothesis import strategies as st


@st.composite
def predictions(draw):
    """Draw outcomes that include both classes, and probabilities with many ties."""
    y = np.array([0, 1, *draw(st.lists(st.integers(0, 1), max_size=60))])
    risk = st.sampled_from([0.1, 0.25, 0.5]) | st.floats(0.001, 0.999)
    return y, np.array(draw(st.lists(risk, min_size=len(y), max_size=len(y))))
