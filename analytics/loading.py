"""Importing the large libraries quickly."""

import gc
from importlib import import_module


def load_for_good(*modules: str) -> None:
    """Import these, and keep the garbage collector off the many lasting objects that they make.

    Sweeping those would take a fifth of a quick command's time.
    """
    gc.disable()
    try:
        for module in modules:
            import_module(module)
        gc.freeze()
    finally:
        gc.enable()
