"""Checks shared by the requests that commands make."""

from collections.abc import Mapping
from typing import Any, Self, get_args, get_type_hints

from core.errors import InputError
from core.text.cleaner import tidy
from core.text.words import is_latin, keys


class Request:
    """A dataclass of options, each None unless given."""

    @classmethod
    def from_text(cls, options: Mapping[str, str]) -> Self:
        """From options as typed, or as written in a message's footer."""
        types = {name: (*get_args(hint), hint)[0] for name, hint in get_type_hints(cls).items()}
        values: dict[str, Any] = {}
        for name, text in options.items():
            if name not in types:
                raise InputError(
                    f"There is no option `{name}`; the options are {', '.join(types)}."
                )
            try:
                values[name] = types[name](text) if types[name] in (int, float) else text
            except ValueError:
                raise InputError(
                    f"`{name}` needs a {'whole ' * (types[name] is int)}number."
                ) from None
        return cls(**values)


def english_text(name: str, text: str, longest: int) -> str:
    """The text on one tidy line, if it has words that can be said."""
    if len(text) > longest:
        raise InputError(f"`{name}` can have up to {longest} characters.")
    text = tidy(text)
    if not (said := keys(text)):
        raise InputError(f"`{name}` needs a word in it, such as flow.")
    if not all(map(is_latin, said)):
        raise InputError(f"I can only pronounce English, so write `{name}` in Latin letters.")
    return text


def check_range(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(f"`{name}` must be from {least} to {most}.")
