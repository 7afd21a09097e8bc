"""Fuzz the model loader: whatever is changed behind a right checksum, a model works or raises ModelError."""

import copy
import hashlib
import json
import sys
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["linearize"]):
    import linearize
    from linearize.model.model import Model
    from linearize.model.parts import NETWORK
    from linearize.scoring.network.layout import RESERVED_ROWS
    from linearize.scoring.network.scorer import NetworkScorer
    from linearize.storage.model_file import HEADER_END, VERSION_END, ModelFile

TREEBANK = list(linearize.read(Path(__file__).parents[1] / "tests/data/tiny.conllu"))
ODD_VALUES = [None, -1, 0, 2**40, 1e300, float("nan"), "", "x", "\ud800", [], [[]], [1] * 70, {}, True]
TYPES = [np.int8, np.int16, np.uint32, np.int64, np.uint64, np.float32, np.float64]
NETWORK_ROWS = 100


def small_network():
    """The bundled one, without most of its embeddings."""
    network = linearize.load().model[NETWORK]
    arrays = {name: array[:NETWORK_ROWS] if "embeddings" in name else array for name, array in network.arrays.items()}
    arrays["keys"] = arrays["keys"][: NETWORK_ROWS - RESERVED_ROWS]
    return NetworkScorer(network.shape._replace(rows=NETWORK_ROWS), arrays, network.weightings).pack()


def changed_value(value, draw):
    if isinstance(value, list | dict) and value and draw.ConsumeIntInRange(0, 5):
        key = draw.PickValueInList(list(range(len(value)) if isinstance(value, list) else value))
        value[key] = changed_value(value[key], draw)
        return value
    return copy.deepcopy(draw.PickValueInList(ODD_VALUES))


def changed_array(array, draw):
    kind = draw.ConsumeIntInRange(0, 6)
    if array.dtype == np.uint8 and kind > 1:  # JSON
        return np.frombuffer(json.dumps(changed_value(json.loads(array.tobytes()), draw)).encode(), np.uint8)
    if kind == 0 or not array.size:
        return array.astype(draw.PickValueInList(TYPES))
    if kind == 1:
        return array[: draw.ConsumeIntInRange(0, len(array))]
    content, start = bytearray(array.tobytes()), draw.ConsumeIntInRange(0, array.nbytes - 1)
    patch = draw.ConsumeBytes(min(4, array.nbytes - start))
    content[start : start + len(patch)] = patch
    return np.frombuffer(content, array.dtype).reshape(array.shape)


def changed_file(draw):
    if not draw.ConsumeIntInRange(0, 4):
        body = bytearray(original.content[HEADER_END:])
        body[-draw.ConsumeIntInRange(1, draw.PickValueInList([3000, len(body)]))] = draw.ConsumeIntInRange(0, 255)
        return ModelFile(original.content[:VERSION_END] + hashlib.sha256(body).digest() + body)
    changed = dict(parts)
    name = draw.PickValueInList(["language", "language", NetworkScorer.name, *parts])
    settings, arrays = copy.deepcopy(parts[name].settings), dict(parts[name].arrays)
    if arrays and draw.ConsumeIntInRange(0, 3):
        key = draw.PickValueInList(list(arrays))
        arrays[key] = changed_array(arrays[key], draw)
    else:
        settings = changed_value(settings, draw)
    changed[name] = parts[name]._replace(settings=settings, arrays=arrays)
    return ModelFile.assemble(changed, compress=False)


def one_input(data: bytes) -> None:
    with suppress(linearize.ModelError), np.errstate(all="ignore"):
        model = linearize.Linearizer(Model(changed_file(atheris.FuzzedDataProvider(data))))
        for engine in model.engines:
            assert model.order(TREEBANK[6], engine=engine, steps=50, inflect=True, detokenize=True).words
        assert model.order("the new dog ran .").words
        model.rules()


if __name__ == "__main__":
    original = linearize.train(TREEBANK, epochs=1, ngram=True).model.file
    parts = {name: original.part(name) for name in original.parts} | {NetworkScorer.name: small_network()}
    atheris.Setup([*sys.argv, "-len_control=0", "-max_len=32"], one_input)
    atheris.Fuzz()
