"""Fuzz one format's reader, or the guessing of formats, and the writers: any bytes give sentences or an InputError."""

import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["linearize"]):
    import linearize
    from linearize.formats.registry import WRITERS

ROOT = Path(__file__).parents[1]
SEEDS = {
    "conllu": "# sent_id = 1\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\ta\tX\tX\tA=b\t2\tdep\t2.1:x\tCopyOf=2\n"
    "2\tb c\t_\t_\t_\t_\t0\troot\t0:root\tPhraseHead=1\n2.1\t_\t_\t_\t_\t_\t_\t_\t2:x\t_\n\n",
    "jsonl": '{"id": 1, "words": ["a", {"choices": ["b", "c d"], "optional": true}, {"lemma": "e", "head": 1.0}]}\n'
    '{"orderings": [{"words": [{"form": "a", "feats": {"A": "b"}, "head": 2, "lin": -1}, "b"]}, {"words": []}]}\n',
    "conllx": "1\ta\t_\tD\tDT\t_\t0\tROOT\t0\tROOT\n\n",
    "conll2009": "1\ta\t_\t_\tDT\t_\t_\t_\t0\t_\tROOT\t_\t_\t_\n\n",
    "penn": "( (S (NP-SBJ (DT a) (-NONE- *))\n (VP (VB b))))\n",
    "zgen": "__a_b__ NP 1 N\nc _ -1 _\n\n",
    "sr": "1\ta\tb\tX\tX\tlin=+1|original_id=2\t2\tdep\t_\t_\n2\tc\td\tX\tX\toriginal_id=1\t0\troot\t_\t_\n\n"
    "# sent_id = 2\n# text = a b\n\n",
    "raw": "“Don't,” he said (at 5:30). See https://a.b/c?\n",
    "text": "a b\tc\n1\t-0.5\td\xa0e\n",
}


def one_input(data: bytes) -> None:
    """The first byte picks the options."""
    source.write_bytes(data[1:])
    choice = data[0] if data else 0
    finish, on_error, to = bool(choice & 1), "skip" if choice & 2 else "stop", [*WRITERS][choice // 8 % len(WRITERS)]
    nbest = 2 if choice & 4 and WRITERS[to].render_list else 1
    options = {"inflect": finish, "detokenize": finish, "beam": 2, "nbest": nbest, "on_error": on_error}
    try:
        linearize.order_file(source, os.devnull, model=model, format=format, to=to, **options)
        linearize.write(linearize.read(source, format=format), os.devnull, format=to, on_error=on_error)
        list(linearize.read_nbest(source, format=format))
    except linearize.InputError as error:
        assert str(error).startswith(f"{source}:")  # noqa: PT017
        assert "\n" not in str(error)  # noqa: PT017


if __name__ == "__main__":
    format = None if (target := sys.argv.pop(1)) == "guessed" else target
    model = linearize.train(linearize.read(ROOT / "tests/data/tiny.conllu"), epochs=1)
    with tempfile.TemporaryDirectory() as scratch:
        source, corpus = Path(scratch, "input"), Path(scratch, "corpus")
        corpus.mkdir()
        for name in [format] if format else SEEDS:
            (corpus / name).write_bytes(b"\x0c" + SEEDS[name].encode())
        atheris.Setup([*sys.argv, str(corpus)], one_input)
        atheris.Fuzz()
