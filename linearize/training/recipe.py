"""Training a whole model: its Language, its engines, its parser and its network."""

import os
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from typing import Any

from linearize.completion.keywords.inserter import Inserter
from linearize.completion.trees.completer import Completer
from linearize.completion.trees.deep import paired_examples
from linearize.completion.trees.vocabulary import Vocabulary
from linearize.core.errors import InputError, input_error, require_count, require_share
from linearize.core.sentence import Sentence, SentenceLike, as_gold, file_names
from linearize.core.tuning import default_settings
from linearize.core.writing import composed
from linearize.engines.attachment.attacher import Attacher
from linearize.engines.base import Engine, Trainable
from linearize.engines.beam.engine import BeamEngine
from linearize.engines.best_first.engine import BestFirstEngine
from linearize.engines.best_first.selector import LexicalSelector
from linearize.engines.grammar.engine import GrammarEngine
from linearize.engines.parser.parser import Parser
from linearize.engines.tree.engine import TreeEngine
from linearize.english.learnt import with_english
from linearize.finishing.detokenizer import Detokenizer
from linearize.finishing.forms.lexicon import read_lexicon
from linearize.finishing.inflector import Inflector
from linearize.language.arpa import read_arpa
from linearize.language.corpus import Corpus
from linearize.linearizer import Linearizer
from linearize.model.model import Model
from linearize.model.parts import ENGINES, NETWORK, TUNING
from linearize.parallel.threads import interruptibly
from linearize.storage.files import FilePath, is_replaceable, source_name
from linearize.storage.lines import read_lines
from linearize.storage.model_file import RECORD, ModelFile, Part
from linearize.treebank.phrases import with_phrases
from linearize.treebank.scrambling import fixed
from linearize.treebank.trees import compacted, gold_trees
from .checkpoint import Checkpoint
from .epochs import Progress, Trainer, sample_for_parsing
from .network.trainer import NetworkTrainer
from .network.tuning import hold_out
from .raw_text import tokenized
from .second_scheme import fit_second_scheme
from .text_alone import borrow_sentences

SMALL_TREEBANK = 150_000  # words; with fewer, the engines need twice the epochs


def train(
    sentences: Iterable[SentenceLike] = (),
    *,
    dev: Iterable[SentenceLike] | None = None,
    second_scheme: Iterable[SentenceLike] | None = None,
    deep: Iterable[Sentence] | None = None,
    engine: str | Iterable[str] | None = None,
    epochs: int | None = None,
    seed: int = 0,
    text: FilePath | Iterable[FilePath] = (),
    raw_text: FilePath | Iterable[FilePath] = (),
    extra_text: FilePath | Iterable[FilePath] = (),
    arpa: FilePath | None = None,
    lexicon: FilePath | Iterable[FilePath] = (),
    phrases: bool = False,
    delexicalize: bool = False,
    tags: float | None = None,
    heads: float | None = None,
    unscaled: bool = False,
    ngram: bool = False,
    network: bool = False,
    network_epochs: int | None = None,
    network_from: FilePath | None = None,
    device: str | None = None,
    encoding: str | None = None,
    checkpoint: FilePath | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Linearizer:
    """Train on sentences with complete trees, or on `text` alone. The same input and `seed` give the same model.

    `engine` names one or several, and defaults to all. With `dev`, each epoch's BLEU is logged and the best is kept.
    `second_scheme` is a treebank of the same language in another annotation scheme. The model then orders both.
    `deep` is the shared task's deep training file for the same sentences, as `read` gives it, to learn `complete` from.
    `text` names files of tokenised sentences for the n-gram model, and `arpa` a file that replaces that model.
    `raw_text` is `text` that is not tokenised; it is split as the treebank is.
    `extra_text` names more tokenised files for the tree engine and the network, which the n-gram models do not count.
    `lexicon` names files of further forms for the inflector: a lemma, a form and its features on each line.
    `phrases` makes base noun phrases single units in the engines' training input, and in `dev`.
    `delexicalize` ignores forms, lemmas and XPOS, so that the model can order the trees of another language.
    `tags` and `heads` fix the shares of words that have them in training; the default is a mix that serves all input.
    `unscaled` keeps best-first from dividing a score by the hypothesis's size, and `ngram` gives it the n-gram models.
    `network` also trains a neural network, with PyTorch on `device`, in `network_epochs` passes over all the sentences.
    It goes on from the network of the model file `network_from`, if that is given.
    `encoding` is that of the files of text.
    `checkpoint` names a file to write after each epoch and to resume from. With `resume`, a file from another training
    is an error.
    `progress(items, description)` may wrap each epoch's items, as tqdm does.
    """
    require_count("epochs", epochs, optional=True)
    require_count("network_epochs", network_epochs, optional=True)
    require_share("tags", tags)
    require_share("heads", heads)
    engines = find_engines(engine)
    raw_paths, extra_paths = as_paths(raw_text), as_paths(extra_text)
    text_paths = [*(tokenized_paths := as_paths(text)), *raw_paths]
    if delexicalize and (text_paths or extra_paths or arpa):
        raise ValueError("delexicalize leaves no words for text or arpa to score")
    if delexicalize and network:
        raise ValueError("delexicalize leaves no words for a network to read")
    if not network and (network_epochs or network_from or device):
        raise ValueError("network_epochs, network_from and device need network=True")
    if network and (piped := next((path for path in extra_paths if not is_replaceable(path)), None)):
        raise input_error(
            source_name(piped), None, "the network reads extra text a second time; give a file, not a pipe"
        )
    if resume and checkpoint is None:
        raise ValueError("resume needs the checkpoint to go on from")
    network_trainer = NetworkTrainer(device, network_epochs, network_from, seed) if network else None
    references = None if dev is None else [sentence for sentence in map(as_gold, dev) if sentence.words]
    if references == []:
        raise InputError("there are no dev sentences; give some or leave the option out")
    treebank, lexicon_paths = compacted(map(as_gold, sentences)), as_paths(lexicon)
    second_trees = [] if second_scheme is None else gold_trees(compacted(map(as_gold, second_scheme)), delexicalize)
    if second_trees and (phrases or not treebank or engines == [BestFirstEngine]):
        raise InputError("a second scheme needs a first treebank, single words, and an engine other than best-first")
    if lexicon_paths and (delexicalize or not treebank):
        raise InputError("a lexicon is for the inflector, which needs a treebank that is not delexicalized")
    if deep is not None and (delexicalize or not treebank or TreeEngine not in engines):
        raise InputError("deep trees need the tree engine, and a treebank that is not delexicalized")
    deep_examples = [] if deep is None else paired_examples(list(deep), treebank)
    forms = read_lexicon(lexicon_paths, encoding)
    plain_text, imported = list(read_text(tokenized_paths, encoding)), None if arpa is None else read_arpa(arpa)
    if raw_lines := list(read_text(raw_paths, encoding)):
        plain_text += tokenized(raw_lines, treebank, plain_text)
    extra_lines = sample_for_parsing([read_text([path], encoding) for path in extra_paths], seed)
    if text_alone := bool(text_paths and not treebank):
        if (engine and engines != [BeamEngine] and len(engines) < len(ENGINES)) or phrases or tags or heads:
            raise InputError("text alone trains only the beam engine, on bags; give a treebank for anything else")
        (treebank, plain_text), engines, tags, heads = borrow_sentences(plain_text), [BeamEngine], 0, 0
    elif references:
        gold_trees(references)  # Reject incomplete trees now, not after an epoch.
    held_out = references or []
    if network and not references:
        gold_trees(treebank)  # Reject incomplete trees before any are held out.
        treebank, held_out = hold_out(treebank)
    trees = gold_trees(treebank, delexicalize)
    switches = ([kind.name for kind in engines], epochs, seed, phrases, delexicalize, tags, heads, unscaled, ngram)
    contents = ((each.words, each.markup) for each in [*treebank, Sentence(()), *(references or ())])
    recipe = chain(
        [version("linearize"), switches, network_trainer and network_trainer.options, imported and imported[0]],
        (array.tobytes() for array in (imported[1].arrays.values() if imported else ())),
        contents,
        plain_text,
        [extra_lines],
        second_trees,
    )
    state = Checkpoint(checkpoint, recipe, resume)
    language, folds = interruptibly(lambda: Corpus(trees, plain_text, imported, delexicalize).languages())
    units = trees
    if phrases:
        units = gold_trees(map(with_phrases, treebank), delexicalize)
        references = references and [with_phrases(sentence) for sentence in references]
    trainer = Trainer(units, references, language, folds, seed, progress or (lambda items, _: items), state)

    parts = {"language": language.part, TUNING: Part(default_settings(), {})}
    if not delexicalize and not text_alone:
        parts[Inflector.name] = Inflector.train(trees, forms).pack()
        parts[Detokenizer.name] = Detokenizer.train(treebank).pack()
    if TreeEngine in engines and not delexicalize:
        vocabulary, rules = with_english(Vocabulary.learn(trees), trees)
        parts[Completer.name] = Completer.train(trees, deep_examples, vocabulary, rules, language, seed).pack()
    record: dict[str, Any] = {
        "linearize": version("linearize"),
        "treebanks": file_names(treebank),
        "sentences": len(trees),
        "words": sum(map(len, trees)),
        "text": [os.path.basename(path) for path in text_paths],
        "arpa": arpa and os.path.basename(arpa),
        "phrases": phrases,
        "delexicalized": delexicalize,
        "seed": seed,
        "tags": tags,
        "heads": heads,
    }
    if lexicon_paths:
        record[Inflector.name] = {"lexicon": [os.path.basename(path) for path in lexicon_paths]}
    repeats = 2 if record["words"] < SMALL_TREEBANK else 1
    trainables = [kind for kind in engines if issubclass(kind, Trainable)]
    parses_text = bool(plain_text or extra_lines) and any(kind.curriculum.pretrained_epochs for kind in trainables)
    options = {"parses": parses_text or network or BeamEngine in engines, "unscaled": unscaled, "ngram": ngram}
    options |= Parser.options_for(trees, language)
    if not text_alone:
        parts[Parser.name], record[Parser.name] = trainer.fit(Parser, options, Parser.curriculum, epochs)
    if parses_text:
        trainer.parse_text(Parser.unpack(parts[Parser.name]), plain_text, extra_lines)
    for kind in trainables:
        usual = repeats * ((parses_text and kind.curriculum.pretrained_epochs) or kind.curriculum.epochs)
        curriculum = kind.curriculum._replace(epochs=usual, settings=fixed(kind.curriculum.settings, tags, heads))
        parts[kind.name], record[kind.name] = trainer.fit(kind, options, curriculum, epochs)
        if extra_paths and curriculum.pretrained_epochs:
            record[kind.name]["extra_text"] = [os.path.basename(path) for path in extra_paths]
    if BestFirstEngine in engines and tags is None and heads is None:
        parts[LexicalSelector.name], record[LexicalSelector.name] = trainer.fit(
            LexicalSelector, options, LexicalSelector.curriculum, epochs
        )
    if BeamEngine in engines and Inflector.name in parts and tags is None and heads is None:
        parts[Inserter.name], record[Inserter.name] = trainer.fit(
            Inserter,
            Inserter.options_for(trees),
            Inserter.curriculum,
            epochs and min(epochs, Inserter.curriculum.epochs),
        )
    if TreeEngine in engines:
        parts[Attacher.name], record[Attacher.name] = trainer.fit(Attacher, options, Attacher.curriculum, epochs)
    if GrammarEngine in engines:
        parts[GrammarEngine.name], record[GrammarEngine.name] = trainer.induce_rules()
    if second_trees:
        for name, fitted in fit_second_scheme(trainer, second_trees, engines, epochs):
            parts[name], record[name] = fitted
    if network_trainer:
        lines = chain(plain_text, read_text(extra_paths, encoding)) if text_paths or extra_paths else None
        parts[NETWORK.name], record[NETWORK.name] = network_trainer.fit(
            trainer, parts, (trees, second_trees), lines, held_out
        )
    return Linearizer(Model(interruptibly(lambda: ModelFile.assemble({**parts, RECORD: Part(record, {})}))))


def find_engines(names: str | Iterable[str] | None) -> list[type[Engine]]:
    wanted = {names} if isinstance(names, str) else set(names or ())
    if unknown := wanted - {"auto", *ENGINES}:
        raise ValueError(f"there is no engine {min(unknown)!r}; choose from {', '.join(ENGINES)}")
    return [key.kind for name, key in ENGINES.items() if not wanted or wanted & {"auto", name}]


def as_paths(paths: FilePath | Iterable[FilePath]) -> list[FilePath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def read_text(paths: Iterable[FilePath], encoding: str | None) -> Iterator[str]:
    return (composed(line) for path in paths for line in read_lines(path, encoding) if line.strip())
