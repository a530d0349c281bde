"""`ctx.workspaces`: edit and test a repository's files without touching the repository."""

import lazy_loader

# Each name is imported when it is first used. They are listed in `__init__.pyi`.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
