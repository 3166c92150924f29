"""Adds the translations that are new, and follows those that moved or went."""

from validator.engine.texts.settings import TextSettings
from validator.features.init.evidence import text_lines
from validator.features.init.translations.finding import Translations
from validator.features.init.updating.state import FOLLOWED, NEW_TEXTS, UpdateState
from validator.features.init.writing.settings import settings_of_texts


def follow_translations(state: UpdateState, found: list[Translations]) -> None:
    """`found` are those that the contract does not have."""
    record, edited = state.record, state.edited
    learnt = [value for steps, value in record.inside(edited.place(None, "texts")) if steps[-1] == "files"]
    # With no record, those outside the data folder may be some that a person took out.
    new = [one for one in found if one.table.settings.files not in learnt]
    new = [one for one in new if record.exists or not one.table.settings.files.startswith("../")]
    for name, table in state.validation.dataset.sources.texts.items():
        if not table.files and record.has(edited.place(None, "texts", name, "files"), table.settings.files):
            _follow(state, table.settings, new)
    for one in new:
        edited.settings.setdefault("texts", {})[one.table.settings.name] = settings_of_texts(one.table.settings)
    state.lines[NEW_TEXTS] += text_lines(new)


def _follow(state: UpdateState, gone: TextSettings, new: list[Translations]) -> None:
    """Takes the ones that they became out of `new`."""
    settings = state.edited.settings
    alike = [one for one in new if gone.is_source(one.table.settings.source)]
    if alike:
        now = max(alike, key=lambda one: len(set(one.table.settings.files.split("/")) & set(gone.files.split("/"))))
        new.remove(now)
        settings["texts"][gone.name]["files"] = now.table.settings.files
        state.say(FOLLOWED, f"{gone.files} is now {now.table.settings.files}")
    elif any(gone.name in kind.refers_to for kind in state.contract.files) or gone.name in settings.get("tables", ()):
        state.say(FOLLOWED, f"{gone.files} is gone, but is still required: the data names its texts")
        return
    else:
        del settings["texts"][gone.name]
        if not settings["texts"]:
            del settings["texts"]
        state.say(FOLLOWED, f"{gone.files} is gone")
    for glob in gone.globs:  # these kept the data's patterns off its files
        if glob in settings.get("ignore", ()) and state.record.has(state.edited.place(None, "ignore"), glob):
            settings["ignore"].remove(glob)
