"""The state of a training after its latest epoch, so that it can resume and give the same model."""

import hashlib
import logging
import os
from collections.abc import Iterable
from pathlib import Path

from linearize.core.errors import ModelError, input_error
from linearize.storage.files import FilePath, replacing, set_aside
from linearize.storage.model_file import ModelFile, Part

logger = logging.getLogger(__name__)


class Checkpoint:
    """Named parts, which `save` writes to `path` if one is given. `recipe` lists everything that determines the model.

    An existing file from the same recipe is loaded. Any other file is set aside, or is an error if `resume` is true.
    """

    def __init__(self, path: FilePath | None, recipe: Iterable[object], resume: bool) -> None:
        self.path = path
        self.parts: dict[str, Part] = {}
        if path is None:
            return
        digest = hashlib.sha256()
        for item in recipe:
            digest.update(repr(item).encode())
        self.parts["recipe"] = Part({"digest": digest.hexdigest()}, {})
        if os.path.exists(path) and not self.restore(path):
            if resume:
                cause = "the interrupted training had other data or options, or its file is damaged"
                raise input_error(os.fspath(path), None, f"{cause}; give the same, or start anew without --resume")
            set_aside(Path(path))

    def restore(self, path: FilePath) -> bool:
        try:
            file = ModelFile.read(path)
        except ModelError:
            return False
        if is_same := file.parts.get("recipe") == self.parts["recipe"].settings:
            self.parts = {name: file.part(name) for name in file.parts}
            logger.info("going on from %s", file.name)
        return is_same

    def save(self) -> None:
        if self.path is not None:
            with replacing(self.path, private=True) as stream:
                stream.write(ModelFile.assemble(self.parts, compress=False).content)
