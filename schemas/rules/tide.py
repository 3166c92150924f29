from collections.abc import Iterator

from validator.rules import Game, Problem, rule


@rule(stage="tide")
def tide_overruns_cycle(game: Game) -> Iterator[Problem]:
    """A land's window and grace time together are longer than the tide's cycle.

    The next land would arrive while the last one still holds the socket.

    Bad:
        tide.json /windowSecs = 1160
    Good:
        tide.json /windowSecs = 1155
    """
    tide = game["tide.json"]
    window, grace, cycle = tide["windowSecs"], tide["graceSecs"], tide["cycleSecs"]
    room = cycle.exact - grace.exact
    if window.exact > room:
        yield Problem(
            window,
            f"a window of {window} and a grace time of {grace} do not fit in a cycle of {cycle}",
            related=[grace, cycle],
            help=f"use {float(room):.15g} or less" if room > 0 else "shorten `graceSecs`, or put `cycleSecs` back",
        )
