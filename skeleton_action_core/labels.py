"""The labels that mean the same for every model, and a labelled span of time."""

from dataclasses import dataclass

from .errors import InputError

IDLE = "idle"  # the person does none of the model's actions
UNKNOWN = "unknown"  # no label is convincing
IGNORE = "ignore"  # in a labels file: neither learn from this time nor score it

STANDING = "standing"
SITTING = "sitting"
CROUCHING = "crouching"
LYING = "lying"
POSTURES = (STANDING, SITTING, CROUCHING, LYING)

# The actions that the package knows more about than their names.
FALL = "fall"
POINT = "point"
RAISE_HAND = "raise_hand"
WAVE = "wave"


@dataclass(frozen=True)
class Segment:
    start: float  # seconds from the recording's start
    end: float
    label: str
    person: str = ""  # empty: whoever is there
    origin: str = ""  # file and line, for errors
    notes: tuple[tuple[str, str], ...] = ()  # the names and cells of any other columns in its file


def label_name(text: str, origin: object) -> str:
    """A label as a user wrote it. `origin` says in an error where that was."""
    lower = text.lower()
    if lower in ("", UNKNOWN):
        raise InputError(
            f"{origin}: the label is '{text}'; name the action, or use '{IDLE}' or '{IGNORE}'"
        )
    return lower if lower in (IDLE, IGNORE) else text
