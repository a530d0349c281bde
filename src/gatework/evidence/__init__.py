"""Claims held against their sources: rules first, then a judge who cannot overrule them.

The rules load on first use, so that a run which checks no claim does not wait for them.
"""

import lazy_loader

# Each name is imported when it is first used. They are listed in `__init__.pyi`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
