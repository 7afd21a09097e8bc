from linearize.storage.model_file import Arrays
from .layout import Shape

def instruction_sets() -> list[str]: ...

class Network:
    skips_attention: bool
    def __init__(self, shape: Shape, insertable: int, arrays: Arrays, instruction_set: str | None = None) -> None: ...
