"""Hands the two sides of a diff to the comparison of texts."""

from collections.abc import Sequence

from validator.engine.texts.differences import TextComparison
from validator.engine.texts.versions import TextsVersion, compare_versions, digest_of_file
from validator.features.ci.diff.sides import Side


def compare_texts(readings: Sequence[Side], new: Side) -> TextComparison:
    *old_versions, new_version = (
        TextsVersion(side.name, side.sources.texts, side.is_empty) for side in (*readings, new)
    )
    return compare_versions(old_versions, new_version)


def digest_of_texts(side: Side, name: str) -> str | None:
    return digest_of_file(side.sources.texts.values(), name)
