"""The one error that users are meant to read."""


class DicpfError(ValueError):
    """Something the user can mend. The message is a plain sentence that names the cause."""
