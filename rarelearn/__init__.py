"""Helpers for a course on predicting rare binary outcomes.

Public names are imported lazily, so that ``import rarelearn`` is fast.
``__init__.pyi`` lists them, both for the loader and for editors.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
