"""Train the bundled model's language identifier on the English text in DATA and on LEXICON, and write PART."""

from pathlib import Path

import click

from linearize.finishing.forms.lexicon import read_lexicon
from linearize.language.identifier import Identifier
from linearize.storage.files import replacing
from linearize.storage.model_file import RECORD, ModelFile, Part
from linearize.training.recipe import read_text

TEXTS = [
    *(f"en_text/{name}" for name in ("masc", "movie_reviews", "product_reviews", "speeches")),
    *(f"en_text_large/{name}" for name in ("dialogues", "forums", "guides", "short", "wikipedia")),
]


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("lexicon", type=Path)
@click.argument("part", type=Path)
def main(data: Path, lexicon: Path, part: Path) -> None:
    entries = (entry for entries in read_lexicon([lexicon]).forms.values() for entry in entries)
    dictionary = {word for entry in entries for word in entry if word.islower() and word.isalpha()}
    identifier = Identifier.train("English", read_text([data / f"{name}.txt.gz" for name in TEXTS], None), dictionary)
    parts = {identifier.name: identifier.pack(), RECORD: Part({identifier.name: {"text": TEXTS}}, {})}
    with replacing(part) as stream:
        stream.write(ModelFile.assemble(parts).content)


if __name__ == "__main__":
    main()
