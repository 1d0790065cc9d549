"""Say numbers as a rapper would: money, years, times, 24/7, 100k."""

import re

from num2words import num2words

_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_NUMBER = re.compile(r"([$£€]?)(\d[\d,.:/]*)(.*)")
_SUFFIXES = {"%": "percent", "k": "k.", "m": "mil", "mm": "millimeter", "x": "times",
             "am": "a.m.", "pm": "p.m.", "lb": "pounds", "lbs": "pounds", "mph": "m.p.h."}  # fmt: skip
_BY_DIGIT = {"911", "411"}


def spoken(key: str) -> list[str]:
    """The words of a key that has digits in it."""
    match = _NUMBER.fullmatch(key)
    if not match:
        return _mixed(key)
    currency, digits, suffix = match.groups()
    if suffix in ("st", "nd", "rd", "th") and digits.isdigit() and len(digits) < 10:
        return _words(num2words(int(digits), to="ordinal"))
    if currency and re.fullmatch(r"[\d,]+\.\d\d", digits):
        return [word for part in digits.split(".") if part != "00" for word in _amount(part)]
    said = _amount(digits) if currency or suffix in _SUFFIXES else _plain(digits)
    if ":" in digits or "/" in digits:
        said = _plain(digits)
    if suffix in ("s", "'s"):
        return [*said[:-1], re.sub(r"y$", "ie", said[-1]) + ("es" if said[-1] == "six" else "s")]
    if suffix:
        return said + ([_SUFFIXES[suffix]] if suffix in _SUFFIXES else _mixed(suffix))
    return said + ([_CURRENCIES[currency] + ("" if digits == "1" else "s")] if currency else [])


def _mixed(text: str) -> list[str]:
    return [word for part in re.findall(r"\d+|[a-z']+", text) for word in _part(part)]


def _part(part: str) -> list[str]:
    if part.isdigit():
        return _plain(part)
    return ["".join(f"{c}." for c in part)] if len(part) <= 2 and part.isalpha() else [part]


def _plain(digits: str) -> list[str]:
    if re.fullmatch(r"\d\d?:00", digits):
        return [*_plain(digits[:-3]), "o'clock"]
    if ":" in digits or "/" in digits:
        return [word for part in re.split(r"[:/]", digits) for word in _plain(part)]
    if digits in _BY_DIGIT or re.fullmatch(r"0\d+|[1-9]0[1-9]", digits):
        return _each_digit(digits)
    if re.fullmatch(r"(1[1-9]|20)\d\d", digits):
        return _words(num2words(int(digits), to="year"))
    return _amount(digits)


def _amount(digits: str) -> list[str]:
    whole, _, fraction = digits.replace(",", "").partition(".")
    if not whole.isdigit() or len(whole) > 15:
        return _each_digit(digits)
    return _words(num2words(int(whole))) + (["point", *_each_digit(fraction)] if fraction else [])


def _each_digit(digits: str) -> list[str]:
    return [num2words(int(digit)) if digit != "0" else "oh" for digit in digits if digit.isdigit()]


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", text) if word != "and"]
