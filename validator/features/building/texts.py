"""The texts that a build writes, which are themselves checked first."""

from collections.abc import Iterable

from validator.engine.check.run import Validation
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.formats.source import SourceFile
from validator.engine.loading.finishing import finished_files
from validator.engine.loading.sources import LayerFiles
from validator.engine.model.errors import ToolError
from validator.engine.model.layers import SHIPPED
from validator.engine.model.wording import code
from validator.project.project import Project


def checked_texts(project: Project, validation: Validation) -> dict[str, str]:
    """By file name. The validation must have found no error."""
    finished = finished_files(project.contract, validation.dataset)
    _refuse_names_that_differ_in_case(finished)
    texts = {name: file.text(indent=2) for name, file in finished.items()}
    files = {name: SourceFile(name, name, STRICT_JSON, text.encode()) for name, text in texts.items()}
    sources = validation.dataset.sources._replace(layers=(LayerFiles(SHIPPED, files),), issues=())
    report = project.validate(sources).report
    if report.data_errors:
        first = report.data_errors[0]
        cause = f"{first.at.file} would have the error {first.rule}: {first.message}"
        if first.rule == "duplicate-id":
            cause += "; if a parent holds ids of another table, define those outside it"
    elif report.data_hash != validation.report.data_hash:
        cause = "its `dataHash` would differ"
    else:
        return texts
    raise ToolError(f"nothing was built, because in the finished data {cause}")


def _refuse_names_that_differ_in_case(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        first = seen.setdefault(name.casefold(), name)
        if first != name:
            raise ToolError(
                f"nothing was built, because {code(first)} and {code(name)} would be one file on Windows and macOS; "
                "rename one of them"
            )
