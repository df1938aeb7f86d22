"""The one error that users are meant to read."""


class DicpfError(ValueError):
    """Something the user can mend. The message is a plain sentence that names the cause."""


class NoBlockError(DicpfError):
    def __init__(self) -> None:
        super().__init__(
            "No block passes a test this strict, so the modeler has nothing to build with. Loosen the test."
        )
