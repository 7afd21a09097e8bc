"""What the user docs of the releases d095e9a and 5957ed6 show. Names may be added, but none of these may go."""

import inspect
import json
from dataclasses import fields

import pytest

import linearize
from linearize import Linearizer
from linearize.cli import linearize as command
from tests.conftest import run

OPTIONS = {"engine": "auto", "timeout": None, "steps": None, "beam": None, "inflect": False, "detokenize": False}
OPTIONS |= dict.fromkeys(["backoff", "smoothing", "rerank", "gaps"], True)
OPTIONS |= {"network": None, "seed": 0, "rules": None}
# The positional arguments in order, and after * the keywords.
CALLS = {
    "load": "path * lm device",
    "order": "words *",
    "order_file": "path output * model format encoding to nbest sample resume jobs scheduler on_error",
    "score_file": "path output * model format encoding to resume jobs on_error",
    "correct_file": "path output * model format encoding to margin resume jobs on_error",
    "read": "path * format encoding",
    "read_nbest": "path * format encoding",
    "write": "sentences path * format on_error",
    "scramble": "sentences * tags heads labels phrases seed",
    "evaluate": "gold output * metric compare confidence model references",
    "train": "sentences * dev engine epochs seed text arpa phrases delexicalize tags heads unscaled ngram encoding "
    "checkpoint resume progress second_scheme deep raw_text extra_text lexicon network network_epochs network_from "
    "device",
    "Sentence": "words * id",
    "Linearizer.order": "self words *",
    "Linearizer.nbest": "self words n *",
    "Linearizer.order_many": "self sentences * jobs scheduler on_error",
    "Linearizer.nbest_many": "self sentences n * jobs scheduler on_error",
    "Linearizer.sample": "self words n *",
    "Linearizer.sample_many": "self sentences n * jobs scheduler on_error",
    "Linearizer.tokenize": "self text *",
    "Linearizer.appraise": "self words *",
    "Linearizer.correct": "self words * margin",
    "Linearizer.correct_many": "self sentences * margin jobs scheduler on_error",
    "Linearizer.score": "self words *",
    "Linearizer.inflect": "self words *",
    "Linearizer.detokenize": "self words *",
    "Linearizer.rules": "self * tag label coarse",
    "Linearizer.coverage": "self words * backoff",
    "Linearizer.save": "self path *",
}
FIELDS = {
    "Word": "form upos xpos head label lemma feats misc input_id phrase_head choices optional lin position before",
    "Appraisal": "text score words shares id",
    "Correction": "text moves words id error",
    "Move": "words source target gain",
    "Ordering": "text score engine fallback id error",
    "AppliedRule": "input_id order source probability",
    "Rule": "order count probability tags labels",
    "Summary": "sentences fallbacks skipped resumed",
    "Scores": "sentences bleu ulam upper_bleu upper_ulam",
    "Comparison": "bleu confidence p_value",
    "Evaluation": "bleu signature exact lists not_permutations subsets sentence_coverage configuration_coverage "
    "confidence comparison nist dist arc_length gold_arc_length",
}
PROPERTIES = {"Linearizer": "engines info", "Sentence": "words text id", "Ordering": "words rules"}
ERRORS = {"InputError": ValueError, "ModelError": Exception, "SetupError": RuntimeError}
FLAGS = {
    "order": "file -o --output -m --model --from --encoding --to --engine --timeout --steps --beam --nbest --inflect "
    "--detokenize --lm --device --jobs --scheduler --on-error --resume --backoff --no-backoff --smoothing "
    "--no-smoothing --rerank --no-rerank --gaps --no-gaps --sample --seed --rules --network --no-network --complete",
    "score": "file -o -m --from --encoding --to --network --no-network --lm --device --jobs --on-error --resume",
    "correct": "file -o -m --from --encoding --to --margin --jobs --on-error --resume",
    "train": "treebanks -o --output --from --encoding --dev --engine --epochs --seed --text --arpa --phrases "
    "--delexicalize --tags --heads --unscaled --ngram --resume --second-scheme --deep --raw-text --extra-text "
    "--lexicon --network --network-epochs --network-from --device",
    "scramble": "treebank -o --output --from --encoding --to --tags --heads --labels --phrases --seed",
    "evaluate": "gold output --from --encoding --metric --compare --json -m --model --reference",
    "rules": "model --tag --label --coarse",
    "info": "model",
}
VALUES = {
    "--from": "text raw conllu jsonl conllx conll2009 penn zgen sr",
    "--to": "text conllu jsonl svg sr",
    "--engine": "auto tree beam best-first grammar",
    "--on-error": "stop skip",
    "--metric": "bleu sr",
}
OWN_VALUES = {
    "order": {"--engine": f"{VALUES['--engine']} random shortest"},
    "score": {"--to": "text jsonl"},
    "correct": {"--to": "text jsonl"},
}


def test_names():
    assert {name.partition(".")[0] for name in CALLS | FIELDS | ERRORS} <= set(linearize.__all__)
    for name, names in FIELDS.items():
        assert set(names.split()) <= {field.name for field in fields(getattr(linearize, name))}
    for name, names in PROPERTIES.items():
        assert set(names.split()) <= set(dir(getattr(linearize, name)))
    assert all(issubclass(getattr(linearize, name), base) for name, base in ERRORS.items())


@pytest.mark.parametrize("name", CALLS)
def test_arguments(name):
    signature = inspect.signature(getattr(Linearizer if "." in name else linearize, name.rpartition(".")[2]))
    positional, keywords = (part.split() for part in CALLS[name].split("*"))
    assert list(signature.parameters)[: len(positional)] == positional
    assert set(keywords) <= signature.parameters.keys()
    signature.bind(*positional, **dict.fromkeys(keywords))  # nothing new is required


def test_the_options_and_a_word_s_keywords(tiny):
    assert tiny.order("dog The", **OPTIONS) == tiny.order("dog The")
    assert tiny.score("dog The", **OPTIONS) == tiny.score("dog The")
    assert linearize.Word("a", **dict.fromkeys(FIELDS["Word"].split()[1:])) == linearize.Word(form="a")
    assert tiny.info.keys() >= {"format", "bytes", "engines", "training"}


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name):
    found = {flag: each for each in command.get_command(None, name).params for flag in each.opts + each.secondary_opts}
    assert set(FLAGS[name].split()) <= found.keys()
    for flag in VALUES.keys() & FLAGS[name].split():
        assert set((VALUES | OWN_VALUES.get(name, {}))[flag].split()) <= set(found[flag].type.choices)


def test_the_fields_of_json_lines():
    def record(*arguments):
        return json.loads(run(*arguments, "--to", "jsonl", input="Thank you much very !").stdout)

    ordered, scored, corrected = record("order"), record("score"), record("correct")
    assert ordered.keys() >= {"id", "orderings"}
    assert ordered["orderings"][0].keys() >= {"text", "score", "engine", "fallback", "words"}
    assert ordered["orderings"][0]["words"][0].keys() >= {"form", "input_id", "upos", "xpos", "head", "label"}
    assert scored.keys() >= {"score", "words", "shares"}
    assert corrected.keys() >= {"text", "words", "moves"}
    assert corrected["moves"][0].keys() >= {"words", "source", "target", "gain"}


def test_the_fields_of_text_and_conllu():
    number, score, text = run("order", "--nbest", 2, input="dog The").stdout.splitlines()[0].split("\t")
    assert (number, text) == ("1", "The dog")
    assert run("score", input=text).stdout == f"{score}\t{text}\n"
    written = run("order", "--nbest", 2, "--complete", "--to", "conllu", input="dog bark").stdout
    for field in "# sent_id = 1-1", "# text = ", "# rank = 1", "# score = ", "InputId=2", "Added=Yes":
        assert field in written
