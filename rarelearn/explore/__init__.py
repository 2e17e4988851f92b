"""Interactive figures for the lessons. A notebook with no kernel shows each as a static image."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
