"""The table of a model's parts. A part's module is imported, and the part unpacked, only when it is first used.

model[INFLECTOR]      # the Inflector, or a ModelError that says how to get one
model.get(NETWORK)    # the NetworkScorer, or None
"""

from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from linearize.completion.keywords.inserter import Inserter
    from linearize.completion.trees.completer import Completer
    from linearize.correction.corrector import Corrector
    from linearize.engines.attachment.attacher import Attacher
    from linearize.engines.beam.engine import BeamEngine
    from linearize.engines.best_first.engine import BestFirstEngine
    from linearize.engines.best_first.selector import LexicalSelector
    from linearize.engines.grammar.engine import GrammarEngine
    from linearize.engines.parser.parser import Parser
    from linearize.engines.tree.engine import TreeEngine
    from linearize.finishing.detokenizer import Detokenizer
    from linearize.finishing.inflector import Inflector
    from linearize.language._language import Language
    from linearize.language.identifier import Identifier
    from linearize.scoring.network.scorer import NetworkScorer
    from .schemes import Schemes

T = TypeVar("T", covariant=True)

TUNING = "tuning"  # This part has settings alone, which `Tuning` reads.
SECOND = "second-"  # This starts the names of the parts that stand in for the first annotation scheme's.
LEXICAL = "train one without --delexicalize"


class Key(Generic[T]):
    def __init__(self, name: str, path: str, advice: str = "train it again", title: str | None = None) -> None:
        """`name` is the part's in a model file, and `path` leads to its class. The rest explains that it is missing."""
        self.name, self.path, self.advice, self.title = name, path, advice, title or name

    @cached_property
    def kind(self) -> Any:
        return resolve_name(f"linearize.{self.path}")


def engine(name: str, path: str) -> Key[Any]:
    return Key(name, f"engines.{path}", f"train one with --engine {name}", f"{name} engine")


LANGUAGE: "Key[Language]" = Key("language", "language._language:Language")
IDENTIFIER: "Key[Identifier]" = Key("identifier", "language.identifier:Identifier")
SCHEMES: "Key[Schemes]" = Key("schemes", "model.schemes:Schemes")
PARSER: "Key[Parser]" = Key("analyser", "engines.parser.parser:Parser", title="parser")
TREE: "Key[TreeEngine]" = engine("tree", "tree.engine:TreeEngine")
BEAM: "Key[BeamEngine]" = engine("beam", "beam.engine:BeamEngine")
BEST_FIRST: "Key[BestFirstEngine]" = engine("best-first", "best_first.engine:BestFirstEngine")
GRAMMAR: "Key[GrammarEngine]" = engine("grammar", "grammar.engine:GrammarEngine")
ATTACHER: "Key[Attacher]" = Key("mender", "engines.attachment.attacher:Attacher")
SELECTOR: "Key[LexicalSelector]" = Key("chooser", "engines.best_first.selector:LexicalSelector")
NETWORK: "Key[NetworkScorer]" = Key("network", "scoring.network.scorer:NetworkScorer", "train one with --network")
INFLECTOR: "Key[Inflector]" = Key("inflector", "finishing.inflector:Inflector", LEXICAL)
DETOKENIZER: "Key[Detokenizer]" = Key("detokenizer", "finishing.detokenizer:Detokenizer", LEXICAL)
CORRECTOR: "Key[Corrector]" = Key("corrector", "correction.corrector:Corrector")
INSERTER: "Key[Inserter]" = Key("filler", "completion.keywords.inserter:Inserter")
COMPLETER: "Key[Completer]" = Key(
    "completer",
    "completion.trees.completer:Completer",
    "train it again with this release and the tree engine, without --delexicalize",
    "completer, which --complete needs",
)

ENGINES: dict[str, Key[Any]] = {key.name: key for key in (TREE, BEAM, BEST_FIRST, GRAMMAR)}  # as `auto` prefers them
