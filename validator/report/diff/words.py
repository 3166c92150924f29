"""The sentences that open and close the diff, in every format."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from validator.engine.model.wording import code, count, listed
from validator.engine.texts.differences import TextChanges
from validator.report import summary
from validator.report.diff import log_words
from validator.report.diff.model import Diff, Impact, WireChange

_MOST_SENTENCES = 5
_MOST_LANGUAGES = 3  # of one table, whose changes are told one by one
_UNSAFE_FOR_SAVES = frozenset(["removed-id", "stored-value-changed", "not-compared"])


def headline(diff: Diff) -> str:
    if diff.logs:
        return log_words.HEADLINES[diff.impact]
    if diff.new_errors:
        return f"{summary.on_errors(diff.halts_boot)}: {diff.new_name} has {count(diff.new_errors, 'error')}."
    impact = impact_in_words(diff)
    is_said = not _UNSAFE_FOR_SAVES.isdisjoint(finding.rule for finding in diff.findings)
    if (diff.fails_ci or not diff.passes) and not is_said:
        link = "and" if diff.impact in (Impact.WIRE, Impact.SAVE) else "but"
        return f"{impact.removesuffix('.')}, {link} CI will fail."
    return impact


def tone(diff: Diff) -> str:
    """The style of the headline."""
    if diff.new_errors or diff.impact is Impact.SAVE:
        return "error"
    if diff.impact is Impact.WIRE or diff.fails_ci or not diff.passes:
        return "breach"
    return "warning" if any(change.is_drastic for change in diff.changes) else "passed"


def impact_in_words(diff: Diff) -> str:
    rules = {finding.rule for finding in diff.findings}
    if diff.impact is Impact.SAVE:
        version = code(diff.version_name)
        if rules & {"removed-id", "stored-value-changed"}:
            must = "the change must be" if diff.new_version is None else f"{version} must be raised or the change"
            return f"Saves are affected: {must} accepted."
        is_raised = diff.old_version is not None and (diff.new_version or 0) > diff.old_version
        return f"Saves are affected; {f'{version} was raised' if is_raised else 'that is accepted'}."
    if "not-compared" in rules:
        return "Saves may be affected: some of what they depend on could not be compared."
    if diff.impact is Impact.WIRE:
        return "Old and new builds cannot play together."
    scope = "" if diff.is_complete else " in what could be compared"
    if diff.impact is None and diff.texts:
        stale = f"; {count(len(diff.stale), 'translation is', 'translations are')} stale" if diff.stale else ""
        return f"Only texts changed{scope}{stale}."
    if diff.impact is None:
        return f"No changes{scope}." if diff.passes else f"No value changed{scope}."
    return f"Tuning only{scope}: {count(len(diff.shown_changes), 'change')}."


def consequences(diff: Diff) -> Iterator[str]:
    if diff.logs:
        yield from log_words.differences(*diff.logs)
    if diff.new_errors and (diff.impact is not None or diff.texts or not diff.is_complete):
        yield impact_in_words(diff)
    yield from diff.remarks
    if diff.is_all_new:
        yield f"There is no data in {diff.old_name}, so everything counts as added."
    if diff.impact is Impact.SAVE and (diff.wire or diff.wire_tables_changed):
        yield "Also, old and new builds cannot play together."
    if diff.wire:
        sizes = listed([f"{code(change.table)} {_wire_sizes(change)}" for change in diff.wire])
        yield f"Players in one game must have the same ids, and {sizes}."
    if diff.wire_tables_changed:
        yield "The contract's `wire-tables` changed, and `dataHash` with it."
    if renames := [f"{code(rename.old)} to {code(rename.new)} in {rename.table}" for rename in diff.renames]:
        yield f"Likely renamed: {listed(renames, most=_MOST_SENTENCES)}."
    for table, group in groupby(diff.texts, lambda changes: changes.table):
        told = [f"{row.language} has {_text_sizes(row)}" for row in group]
        if others := told[_MOST_LANGUAGES:]:
            told[_MOST_LANGUAGES:] = [f"{count(len(others), 'more language')} changed"]
        yield f"In the texts {code(table)}, {'; '.join(told)}."
    if diff.known_errors:
        yield summary.boot_would_stop(diff.known_errors)
    yield from (f"Not compared: {gap}" for gap in diff.not_compared[:_MOST_SENTENCES])
    if left_out := len(diff.not_compared[_MOST_SENTENCES:]):
        yield f"Not compared: {left_out:,} more, which `--format json` lists."


def closing(diff: Diff) -> str:
    if diff.logs:
        return log_words.closing(*diff.logs)
    kinds = Counter(change.verb for change in diff.shown_changes)
    sizes = [f"{total:,} {kind}" for kind, total in sorted(kinds.items())]
    if diff.texts:
        sizes.append(count(sum(row.added + row.removed + row.changed for row in diff.texts), "text"))
    if diff.stale:
        sizes.append(count(len(diff.stale), "stale translation"))
    changes = ", ".join(sizes) or "no changes"
    accepted = f"; {len(diff.accepted):,} accepted" if diff.accepted else ""
    new_warnings = [found for found in diff.warnings_added if found.acceptance is None]
    errors = count(diff.new_errors, "error") if diff.new_errors else ""
    findings = ", ".join(filter(None, (errors, summary.tally([*diff.findings, *diff.new_breaches, *new_warnings]))))
    findings = findings or ("no new findings" if diff.fails_ci else "no findings")
    return f"From {diff.old_name} to {diff.new_name}: {changes}; {findings}{accepted}."


def _wire_sizes(change: WireChange) -> str:
    moves = (("gains", change.added), ("loses", change.removed))
    return listed([f"{verb} {count(total, 'id')}" for verb, total in moves if total])


def _text_sizes(row: TextChanges) -> str:
    sizes = (("changed", row.changed), ("added", row.added), ("removed", row.removed))
    return listed([f"{total:,} {how}" for how, total in sizes if total])
