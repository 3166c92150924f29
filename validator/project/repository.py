"""CI platforms want paths from the repository's root, whatever folder we run in."""

import os
from functools import cache

from validator.engine.model.findings import Finding, Location
from validator.engine.model.report import Report
from validator.project.setup import find_upwards, is_outside, relative


def with_repository_paths(report: Report, inside: str) -> Report:
    """`inside` is any path in the repository. Data in a submodule counts as part of the repository that we run in."""
    root = find_upwards(".", ".git")
    if root is None or is_outside(os.path.realpath(inside), root):
        root = find_upwards(os.path.realpath(inside), ".git") or root or os.getcwd()

    @cache
    def from_root(path: str) -> str:
        folder, name = os.path.split(path)
        return relative(os.path.join(os.path.realpath(folder), name), os.path.realpath(root))

    def moved(at: Location) -> Location:
        return at._replace(path=from_root(at.path))

    def all_moved(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
        return tuple(found._replace(at=moved(found.at), related=tuple(map(moved, found.related))) for found in findings)

    return report._replace(findings=all_moved(report.findings), upcoming=all_moved(report.upcoming))
