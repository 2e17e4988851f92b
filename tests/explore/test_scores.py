"""Tests of the data that `explore.loss_share` plots."""

from itertools import product

import numpy as np
import pytest

import rarelearn as rl
from tests.explore.helpers import set_sliders


@pytest.mark.parametrize(
    ("events", "p_event", "p_other"), list(product([1, 40], [0.025, 0.975], [0.004, 0.16]))
)
def test_bars_show_event_share_of_loss_and_rows(events, p_event, p_other):
    view = rl.explore.loss_share()
    loss, rows = set_sliders(view, events=events, p_event=p_event, p_other=p_other).containers[0]
    from_events, from_others = -events * np.log(p_event), -(100 - events) * np.log(1 - p_other)
    assert loss.get_width() == pytest.approx(from_events / (from_events + from_others))
    assert rows.get_width() == pytest.approx(events / 100)
    assert f"Mean loss: {(from_events + from_others) / 100:.4f}" in view.summary
