"""Commands that a message tells the user to run."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Sequence

from validator.engine.files.disk import with_slashes
from validator.engine.model.findings import Location
from validator.project.setup import Choices

REASON_PLACEHOLDER = "WHY"
_PLAIN_ON_WINDOWS = r"[\w./][\w./:=+~-]*|--[\w-]+"
# PowerShell acts on these even between double quotes. It takes curly quotes for straight ones.
_ALIVE_IN_POWERSHELL = r"\$[\w{(?^$:]|[`“”„]"


def accept_command(like: Choices, base: str | None = None, is_parity: bool = False, only: str | None = None) -> str:
    words = ["--base", with_slashes(base)] if base else []
    if is_parity:
        words.append("--parity")
    if only:
        words += [f"--only={only}"] if only.startswith("-") else ["--only", only]
    return suggested("accept", *words, "--reason", REASON_PLACEHOLDER, like=like)


def place_names(places: Iterable[Location]) -> Callable[[Location], str]:
    """Gives each of these places a name for `--only`, with its file where another file has one like it."""
    files: dict[str, set[str]] = {}
    for at in places:
        files.setdefault(at.subject.standalone(at.file), set()).add(at.file)

    def name_of(at: Location) -> str:
        name = at.subject.standalone(at.file)
        return f"{at.file}:{at.subject.stored}" if len(files.get(name, ())) > 1 else name

    return name_of


def is_among(at: Location, only: Sequence[str]) -> bool:
    """Whether `--only` names this place, or a value around it. With no `--only`, every place counts."""
    names = [at.subject.standalone(at.file, as_stored) for as_stored in (False, True)]
    names += [f"{at.file}:{at.subject}", f"{at.file}:{at.subject.stored}"]
    if at.subject.nearest_entry:
        names.append(at.subject.without_positions())
    if not only or any(name in only for name in names):
        return True
    return any(name.startswith((f"{place}.", f"{place}[")) for name in names for place in only)


def suggested(*words: str, like: Choices) -> str:
    """A `gamedata` command on the same inputs as this run."""
    arguments = ["gamedata", *words]
    if like.data:
        arguments.append(with_slashes(like.data))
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
            arguments += [flag, value if flag == "--fact" else with_slashes(value)]
    if like.mods_only:
        arguments.append("--mods-only")
    return " ".join(map(quote_for_windows if os.name == "nt" else shlex.quote, arguments))


def quote_for_windows(word: str) -> str:
    """So that cmd.exe and PowerShell read the same word. Where no spelling does that, it is PowerShell's."""
    if re.fullmatch(_PLAIN_ON_WINDOWS, word):
        return word
    if re.search(_ALIVE_IN_POWERSHELL, word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return '"' + word.replace('"', '""') + '"'
