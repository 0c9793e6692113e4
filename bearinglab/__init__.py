"""Rolling-bearing fault diagnosis: the package behind the executable book."""

import time

import lazy_loader

_IMPORTED_AT = time.time()  # a source file that is newer may not be the code that runs

# The public names are listed in __init__.pyi and load on first use, so importing is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
