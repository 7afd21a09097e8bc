DROP: int
END: int
FORMS: int

class IncrementalScorer: ...
