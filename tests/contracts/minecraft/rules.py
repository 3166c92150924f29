from validator.rules import Problem, rule


@rule(stage="foods")
def stale_food_id(game):
    """A food's `id` belongs to another item than its `name`."""
    for food in game["foods.json"]:
        named, numbered = game.target(food["name"]), game.target(food["id"])
        if numbered["name"].value != named["name"].value:
            message = f"{food['id']} is the id of {numbered['name']}, not of {food['name']}"
            yield Problem(food["id"], message, related=[named["id"]], help=f"use {named['id']}")
