"""A component with hashed weights, and the versions of its feature templates."""

from typing import Any, ClassVar

from linearize.storage.model_file import Arrays, Component, Part
from ._weights import Weights


class Linear(Component):
    templates: ClassVar[str]  # the name of the first version of its templates
    version: ClassVar[int] = 1  # the latest, which training uses; a model keeps the one that it was trained with
    weights: Weights

    @classmethod
    def name_templates(cls, version: int) -> str:
        return cls.templates if version == 1 else f"{cls.templates} v{version}"

    def pack_with(self, settings: dict[str, Any], arrays: Arrays) -> Part:
        named = self.name_templates(self.weights.version)
        return Part({"templates": named, **settings}, {**arrays, **self.weights.pack()})

    @classmethod
    def unpack_weights(cls, part: Part) -> Weights:
        versions = {cls.name_templates(version): version for version in range(1, cls.version + 1)}
        if (name := part.settings["templates"]) not in versions:
            raise ValueError(f"{cls.name} has unknown feature templates {name!r}")
        return Weights(part.arrays["levels"], part.arrays["unit"], versions[name])
