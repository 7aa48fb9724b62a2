"""Importing the large libraries quickly."""

import gc
from importlib import import_module


def load_for_good(*modules: str) -> None:
    """They make many lasting objects. Sweeping those for garbage as they load, and again later,
    would take a fifth of a quick command's time."""
    gc.disable()
    try:
        for module in modules:
            import_module(module)
        gc.freeze()
    finally:
        gc.enable()
