"""Finds the recipes that together give back more than they take.

Give every item a price of 1, and let each recipe offer its output for the price of its inputs. An item remembers the
recipe that last made it cheaper. If some items remember only recipes whose inputs are among those same items, their
prices can fall for ever: that loop makes something from nothing.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

# Smaller savings are rounding. Decimals are used because a float would reach 0 on a long chain.
_LEAST_SAVING = Decimal("0.999999999999")
# Some prices creep towards a limit above 0, and would be lowered without end. A real loop shows in a few passes.
_MOST_PASSES = 100


class Recipe(NamedTuple):
    position: int
    inputs: dict[str, int]
    output: str
    amount: int


def gainful_loops(recipes: list[Recipe]) -> Iterator[list[Recipe]]:
    """No two share a recipe."""
    recipes = _self_supplied(recipes)
    users = _by_input(recipes)
    prices: dict[str, Decimal] = defaultdict(lambda: Decimal(1))
    cheapest: dict[str, Recipe] = {}
    reported: set[int] = set()
    waiting, is_waiting = deque(recipes), {recipe.position for recipe in recipes}
    for _ in range(_MOST_PASSES):
        for _ in recipes:
            if not waiting:
                break
            recipe = waiting.popleft()
            is_waiting.remove(recipe.position)
            offer = sum((prices[item] * count for item, count in recipe.inputs.items()), Decimal(0)) / recipe.amount
            if recipe.position not in reported and offer < prices[recipe.output] * _LEAST_SAVING:
                prices[recipe.output], cheapest[recipe.output] = offer, recipe
                waiting.extend(user for user in users[recipe.output] if user.position not in is_waiting)
                is_waiting.update(user.position for user in users[recipe.output])
        for loop in _loops_among(_self_supplied(list(cheapest.values()))):
            yield loop
            reported.update(recipe.position for recipe in loop)
            for recipe in loop:
                del cheapest[recipe.output]
        if not waiting:
            return


def _by_input(recipes: list[Recipe]) -> dict[str, list[Recipe]]:
    users = defaultdict(list)
    for recipe in recipes:
        for item in recipe.inputs:
            users[item].append(recipe)
    return users


def _self_supplied(recipes: list[Recipe]) -> list[Recipe]:
    """Without those that need, directly or through others, an item which none of the recipes gives."""
    makers: dict[str, int] = defaultdict(int)
    for recipe in recipes:
        makers[recipe.output] += 1
    users = _by_input(recipes)
    lacking = [item for item in users if not makers[item]]
    dropped = set()
    while lacking:
        for recipe in users[lacking.pop()]:
            if recipe.position not in dropped:
                dropped.add(recipe.position)
                makers[recipe.output] -= 1
                if not makers[recipe.output]:
                    lacking.append(recipe.output)
    return [recipe for recipe in recipes if recipe.position not in dropped]


def _loops_among(recipes: list[Recipe]) -> Iterator[list[Recipe]]:
    """Each item has one recipe here. Those that only draw on a loop are left out."""
    maker = {recipe.output: recipe for recipe in recipes}
    seen: set[str] = set()
    taken: set[str] = set()
    for item in maker:
        trail = set()
        while item not in seen:
            seen.add(item)
            trail.add(item)
            item = next(iter(maker[item].inputs))
        if item in trail and taken.isdisjoint(items := _needed_for(item, maker)):
            taken |= items
            yield sorted((maker[name] for name in items), key=lambda recipe: recipe.position)


def _needed_for(item: str, maker: dict[str, Recipe]) -> set[str]:
    needed, pending = {item}, [item]
    while pending:
        fresh = maker[pending.pop()].inputs.keys() - needed
        needed |= fresh
        pending += fresh
    return needed
