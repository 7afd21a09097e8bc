"""The engines, in the order in which `auto` prefers them."""

from .base import Engine
from .beam import Beam
from .best_first import BestFirst
from .grammar import Grammar
from .tree import Tree

ENGINES: dict[str, type[Engine]] = {engine.name: engine for engine in (Tree, Beam, BestFirst, Grammar)}
