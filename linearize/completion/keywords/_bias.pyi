from linearize.scoring._incremental import IncrementalScorer

class Bias(IncrementalScorer):
    def __init__(self, amounts: list[float], finals: list[bool]) -> None: ...
