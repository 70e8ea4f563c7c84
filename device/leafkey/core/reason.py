"""The codes that say why no species was named, and their words.

JSON holds the codes' values, which never change.
"""

from enum import StrEnum

from leafkey.core.language import N_, _


class Reason(StrEnum):
    """The reason that an answer names no species, or that a request was refused."""

    UNKNOWN_SPECIES = "unknown_species"
    GENUS_ONLY = "genus_only"
    CONIFER = "conifer"
    CLOSE_CALL = "close_call"
    NO_LEAF = "no_leaf"

    # One for each flaw of a picture.
    SEVERAL = "several"
    CUT_OFF = "cut_off"
    TOO_SMALL = "too_small"
    BLURRED = "blurred"
    NOT_A_LEAF = "not_a_leaf"
    BUSY_GROUND = "busy_ground"

    # Errors, whose own text names the remedy.
    UNREADABLE_PICTURE = "unreadable_picture"
    BAD_REQUEST = "bad_request"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    TOO_LARGE = "too_large"
    TOO_MANY_REQUESTS = "too_many_requests"
    DEVICE_FAULT = "device_fault"

    def message(self, genus: str | None = None) -> str:
        """Returns the line that tells of a doubt or a flaw. A flaw's fits a small screen."""
        return _(_MESSAGES[self]).format(genus=genus)

    def keyed_message(self, genus: str | None = None) -> str:
        """Returns the line for a doubt that is left after questions of the key were answered."""
        return _(_KEYED_MESSAGES[self]).format(genus=genus)

    def handheld_advice(self) -> str:
        """Returns what to do about a doubt or a flaw, for a screen that already shows it."""
        return _(_HANDHELD_ADVICE[self])


# `no_leaf` and the errors have no entry: their message is the text of the error behind them.
_MESSAGES = {
    Reason.UNKNOWN_SPECIES: N_("May not be in this flora: try another leaf"),
    Reason.GENUS_ONLY: N_("Some kind of {genus}: check the tree to name it"),
    Reason.CLOSE_CALL: N_("Not sure: add another leaf of the same tree"),
    Reason.CONIFER: N_("A conifer: check its needles to name it"),
    Reason.SEVERAL: N_("Show one leaf at a time"),
    Reason.CUT_OFF: N_("Fit the whole leaf in view"),
    Reason.TOO_SMALL: N_("Move closer"),
    Reason.BLURRED: N_("Blurred: hold still and focus"),
    Reason.NOT_A_LEAF: N_("This does not look like a leaf"),
    Reason.BUSY_GROUND: N_("Hold a card behind one leaf"),
}
_KEYED_MESSAGES = {
    Reason.UNKNOWN_SPECIES: N_("May be a tree that the key does not have"),
    Reason.GENUS_ONLY: N_("Some kind of {genus}"),
    Reason.CLOSE_CALL: N_("Not sure from these answers"),
    Reason.CONIFER: N_("Some kind of conifer"),
}
_HANDHELD_ADVICE = _MESSAGES | {
    Reason.CONIFER: N_("Check its needles to name it"),
    Reason.GENUS_ONLY: N_("Check the tree to name it"),
    Reason.CLOSE_CALL: N_("Add another leaf of the same tree"),
}
