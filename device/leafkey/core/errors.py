"""The errors that leafkey raises on purpose. Each message is one line that names the remedy."""


class LeafkeyError(Exception):
    """The root of every error that is the input's or the environment's fault, not a bug.

    >>> try:
    ...     leafkey.read_picture("lost.jpg")
    ... except leafkey.LeafkeyError as error:
    ...     print(error)
    cannot read lost.jpg: No such file or directory
    """


class UsageError(LeafkeyError):
    """The call itself is wrong, such as a method that does not exist."""


class PictureError(LeafkeyError):
    """A file cannot be read as a picture."""


class NoLeafError(LeafkeyError):
    """A picture holds nothing that could be a leaf."""


class FloraError(LeafkeyError):
    """A flora is missing, damaged, from a newer release, or lacks what was asked of it."""


class DataError(LeafkeyError):
    """Training data is laid out or labelled in a way that cannot be used."""


class HardwareError(LeafkeyError):
    """A part of the device cannot be used. The message names the remedy."""
