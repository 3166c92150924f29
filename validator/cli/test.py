"""`gamedata test`."""

from typing import Annotated

from typer import Exit, Option

from validator.cli import options
from validator.cli.opening import open_project, require_trust
from validator.cli.output import printing, progress
from validator.engine.files.folder import DiskFolder
from validator.engine.model.errors import ToolError
from validator.engine.model.wording import listed
from validator.features.cases import suite
from validator.features.cases.runner import CaseRunner
from validator.project.second_opinion import check_schemas
from validator.project.setup import Choices
from validator.report.page import Styled


@options.choosing("DIR", "--contract", "--mod")
def test(
    choices: Choices,
    cases: Annotated[
        list[str] | None, Option(metavar="FILE", help="A file of cases. Default: the contract's cases/*.json.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="NAME", help="Run only this case, or this rule's examples.")
    ] = None,
) -> None:
    """Run a contract's own cases.

    A case edits good data, and lists every finding that the edit must give.
    The good data is DIR, else the contract's cases/data, else the project's data. Exits 1 if a case fails.
    """
    project = open_project(choices)
    require_trust(project)
    folder = project.contract.folder
    check_schemas(project.contract.schemas.library)
    loaded = suite.load_cases(cases or suite.case_files(folder))
    base = DiskFolder(
        choices.data or suite.own_data(folder) or project.setup.data_folder, apart=project.setup.mod_folders
    )
    runner = CaseRunner(project.contract, base, project.folders(base).mods if choices.mods else ())
    known = {case["name"] for case in loaded} | {rule.name for rule in project.contract.rules}
    if unknown := [name for name in only or () if name not in known]:
        raise ToolError(f"there is no case or rule named {listed(unknown, 'or')}")
    with progress("Running the cases"):
        results = list(suite.run_suite(runner, loaded, only or []))
    if not results:
        raise ToolError(f"there is no case to run; add some to a .json file in {folder}/cases")
    failures = [(name, problems) for name, problems in results if problems]
    with printing() as page:
        for name, problems in failures:
            page.line(Styled("FAILED ", "error"), name)
            for problem in problems:
                page.paragraph("  ", problem, hang=4)
        if untested := suite.untested_rules(runner, loaded):
            page.paragraph(Styled("No case sets off: ", "warning"), listed(untested), hang=2)
        tally = f"{len(results) - len(failures)} passed, {len(failures)} failed"
        page.line(Styled(tally, "error" if failures else "passed"))
    raise Exit(1 if failures else 0)
