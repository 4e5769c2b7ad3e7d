from latsum.messages import printable


class LatsumError(Exception):
    """A fault that the user can mend. The command line prints it without a traceback."""

    def __str__(self) -> str:
        return printable(super().__str__())  # it may quote a file's name or a cell
