"""The user's notes and their sources, indexed by passage. The index may be deleted."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
