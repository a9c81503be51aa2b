"""Makes a plain checkout importable as the package `looplab`, which is its name once it is installed."""

from pathlib import Path

__path__ = [str(Path(__file__).parent)]
