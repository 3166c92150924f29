"""The answer to a change that cannot be made safely."""


class Refusal(Exception):
    """Why a change is not made, in words for the user."""
