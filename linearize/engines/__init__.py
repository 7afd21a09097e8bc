"""The engines, in the order in which `auto` prefers them."""

from .base import Engine
from .best_first import BestFirst

ENGINES: dict[str, type[Engine]] = {engine.name: engine for engine in (BestFirst,)}
