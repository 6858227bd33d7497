"""The errors that a user can fix. Each message names the cause and, where there is one, the fix."""


class UserError(Exception):
    """Parent of every error that is shown without a traceback."""


class InputError(UserError):
    """A recording, message, labels file or setting cannot be used."""

    options: tuple[str, ...] = ()  # command-line words that would supply what is lacking


class ModelError(UserError):
    """A model folder is incomplete, corrupt or too new."""


class BackendError(UserError):
    """A runtime is missing, failed, or gave wrong results."""
