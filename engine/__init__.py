"""The maths of a training loop, in numpy. `__all__` is the public interface; the rest may change."""

from .checks import InputError

__all__ = ["InputError"]
