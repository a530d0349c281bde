"""Whatever people save, turned into documents by rule. Sources are only ever opened to read."""

import lazy_loader

# Each name is imported when it is first used. They are listed in `__init__.pyi`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
