class ToolError(Exception):
    """The tool cannot do its job: exit 2, with this message and no traceback."""


class ContractError(ToolError):
    """The contract is broken, so no verdict on the data could be trusted."""

    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"broken contract: {where}: {problem}")
        self.where = where


def describe_failure(error: BaseException) -> str:
    """The message for exit 2."""
    if isinstance(error, ToolError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory to check this data"
    if isinstance(error, RecursionError):
        return "the contract's schemas refer to each other in too long a chain"
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" in {trace.tb_frame.f_globals.get('__name__')}, line {trace.tb_lineno}" if trace else ""
    return f"a fault in gamedata itself stopped the check ({type(error).__name__}: {error}{place}); please report it"
