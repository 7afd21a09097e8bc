"""Capitals and small letters."""

from collections.abc import Callable

# In Turkish and its kin, a capital I has a dot if its small letter has one.
DOTTED_TO_SMALL, DOTTED_TO_CAPITAL = str.maketrans("İI", "iı"), str.maketrans("i", "İ")
MAX_CASED = 100  # letters that are compared one by one


def dotted_lower(text: str) -> str:
    return text.translate(DOTTED_TO_SMALL).lower()


def with_capital(form: str, dotted: bool = False) -> str:
    return (form[:1].translate(DOTTED_TO_CAPITAL) if dotted else form[:1]).title() + form[1:]


def cased_as(form: str, model: str, lower: Callable[[str], str] = str.lower) -> str:
    """A lower-cased form, with the capitals of the model as far as the two agree."""
    if form.startswith(whole := lower(model)):
        return model + form[len(whole) :]
    for size in range(min(len(model), MAX_CASED), 0, -1):
        if form.startswith(start := lower(model[:size])):  # Lower-casing may change the length.
            return model[:size] + form[len(start) :]
    return form


def cased_like(form: str, model: str) -> str:
    """All capitals, an initial one, or none, as the model has."""
    if len(model) > 1 and model.isupper():
        return form.upper()
    return form[:1].upper() + form[1:] if model[0].isupper() else form
