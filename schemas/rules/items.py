from collections.abc import Iterator

from validator.rules import Game, Problem, Severity, rule


@rule(stage="items", severity=Severity.WARNING)
def gear_stacks(game: Game) -> Iterator[Problem]:
    """A piece of gear has a `maxStack` above 1.

    Gear is equipped one piece at a time. And once saves hold such stacks, the number cannot be lowered again.

    Bad:
        items.json /items/8/maxStack = 50
    Good:
        items.json /items/8/maxStack = 1
    """
    items = game["items.json"]["items"]
    for index, item in enumerate(items.value):
        if item["category"] == "gear" and item["maxStack"] > 1:
            message = f"`{item['id']}` is gear, but stacks up to {item['maxStack']}"
            yield Problem(items[index]["maxStack"], message, help="use 1")
