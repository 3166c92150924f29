"""Commands that a message tells the user to run."""

import shlex

from validator.project.setup import Choices

REASON_PLACEHOLDER = "WHY"


def accept_command(like: Choices, base: str | None = None, is_parity: bool = False) -> str:
    words = ["--base", base] if base else []
    if is_parity:
        words.append("--parity")
    return suggested("accept", *words, "--reason", REASON_PLACEHOLDER, like=like)


def suggested(*words: str, like: Choices) -> str:
    """A `gamedata` command on the same inputs as this run."""
    arguments = ["gamedata", *words]
    if like.data:
        arguments.append(like.data)
    named = {
        "--contract": like.contract,
        "--snapshot": like.snapshot,
        "--accepted": like.accepted,
        "--unity-project": like.unity_project,
    }
    for flag, value in (
        *named.items(),
        *(("--fact", fact) for fact in like.facts),
        *(("--mod", mod) for mod in like.mods),
    ):
        if value:
            arguments += [flag, value]
    if like.mods_only:
        arguments.append("--mods-only")
    return shlex.join(arguments)
