"""An opened home: its settings and record, starting runs, and driving them."""

import lazy_loader

# Each name is imported when it is first used. They are listed in `__init__.pyi`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
