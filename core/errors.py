"""Failures that a person can act on. Each message is a whole sentence, fit to show."""


class BarsmithError(Exception):
    """Base of every failure that front ends show as it stands."""


class InputError(BarsmithError):
    """What was typed, pasted or named cannot be used."""


class RefusedError(BarsmithError):
    """A well-formed request that the rules, or the load, do not allow."""


class ModelFileError(BarsmithError):
    """A model file is missing, damaged or from a newer release."""


class StorageError(BarsmithError):
    """The database or the disk would not take a read or a write."""
