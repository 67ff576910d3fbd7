"""Everything that keygist raises or warns of on purpose. A message is one line: cause and place."""


class KeygistError(Exception):
    """The base of keygist's errors."""


class InputError(KeygistError, ValueError):
    """A document, file or option cannot be used."""


class OutputError(KeygistError):
    """A result cannot be written."""


class ModelError(KeygistError):
    """A model is unknown, damaged or from a newer release."""


class TrainingError(KeygistError):
    """A training run cannot start or go on."""


class MissingExtraError(KeygistError, ImportError):
    """An optional dependency is not installed."""


class KeygistWarning(UserWarning):
    """The work was done, but its result may not be what was meant."""
