"""What the steps of an update share."""

from collections.abc import Mapping

from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.contract.unwritten import load_unwritten
from validator.engine.data.naming import OPEN
from validator.engine.data.value import Value
from validator.engine.loading.reader import read
from validator.engine.model.values import Json, Step
from validator.engine.model.wording import listed, show
from validator.features.init.evidence import Line
from validator.features.init.files.reading import LenientParser
from validator.features.init.updating.acceptance import Acceptance
from validator.features.init.updating.editing import EditedContract
from validator.project.project import Project
from validator.project.snapshot import excuse_every_error

ADDED, LOOSENED, FOLLOWED = "Added", "Loosened", "Moved or gone"
NEW_TABLES, NEW_TEXTS, NEW_REFERENCES = "New tables", "New texts", "New references"
NOT_ADDED = "Not added (correct the data, or add it to the contract yourself)"
_MOST_NAMED = 3


class UpdateState:
    """The contract as it has been edited so far, and the data's latest check against it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.edited = EditedContract(project.contract.folder)
        self.record = self.edited.record
        headings = (FOLLOWED, ADDED, NEW_TABLES, NEW_TEXTS, NEW_REFERENCES, LOOSENED, NOT_ADDED)
        self.lines: dict[str, list[Line]] = {heading: [] for heading in headings}
        self._parser = LenientParser()
        self._checked: dict[str, bytes] = {}
        self.contract, self.validation = self._check()
        # An open contract is still one when its record is lost. A strict one may have open references.
        nodes = self.contract.schemas.reach.on_the_way_to(OPEN)
        self.is_open = self.record.exists or any(OPEN in node.keywords and node.properties for node in nodes)
        self.acceptance = Acceptance(self.validation.report, project.snapshot, self.record)

    def check_again(self) -> bool:
        """Whether there was any need to."""
        contents = self.edited.contents()
        if contents == self._checked:
            return False
        self._checked = contents
        self.contract, self.validation = self._check()
        self.acceptance.take(self.validation.report)
        return True

    def learnt(self, value: Json, *steps: Step) -> bool:
        """Whether `init` wrote this value in the settings. If it is no longer there, a person took it out."""
        return self.record.has(self.edited.place(None, *steps), value)

    def say(self, heading: str, what: str, at: Value | None = None, why: str = "") -> None:
        place = at.locate() if at is not None else None
        self.lines[heading].append(Line(what + (f" ({place.path}:{place.line})" if place else "") + why))

    def say_added(self, noun: str, uses: Mapping[Json, Value], where: str) -> None:
        """One line for all the words or ids that one list gains. Each has its first use."""
        what = f"the {noun}{'s' if len(uses) > 1 else ''} {listed(list(map(show, uses)), most=_MOST_NAMED)}"
        self.say(ADDED, what, next(iter(uses.values())), f", to {where}")

    def _check(self) -> tuple[Contract, Validation]:
        """No error holds up a stage here, so that all the findings are known."""
        own = self.project.contract
        edited = load_unwritten(own.folder, self._checked)
        contract = edited._replace(rules=own.rules, withheld=own.withheld, combiners=own.combiners)
        sources = read(contract, self.project.folders(), self._parser.parse_as)
        project = Project(self.project.setup, contract, excuses=excuse_every_error)
        return contract, project.validate(sources, with_hashes=False)
