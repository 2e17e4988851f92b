"""Helpers for driving an explorer in tests."""


def set_sliders(view, **values):
    """Set each named slider, check that it was not clamped, and return the first Axes."""
    for name, value in values.items():
        view.sliders[name].value = value
        assert view.sliders[name].value == value
    return view.figure.axes[0]
