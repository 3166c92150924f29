"""Checks the shapes and links of each stage's files: JSON Schema first, and then our keywords."""

from collections.abc import Set

from validator.engine.contract.contract import Contract
from validator.engine.data import naming
from validator.engine.data.ids import Site
from validator.engine.data.index import Index
from validator.engine.data.problem import PlacedFinding, once_each, to_finding
from validator.engine.data.value import Value
from validator.engine.keywords.keyword import Inspection
from validator.engine.keywords.ledger import Ledger, Precedence, Unwalked
from validator.engine.loading.dataset import Dataset
from validator.engine.loading.survey import by_kind, fill, sites_of
from validator.engine.model.report import NotChecked
from validator.engine.model.stages import Stage
from validator.engine.model.wording import count, listed

ShapeResult = tuple[list[PlacedFinding], list[NotChecked]]


class ShapeChecker:
    """Ask it about stages in their order, because a mistake in one may hide ids from a later one."""

    def __init__(self, contract: Contract, dataset: Dataset) -> None:
        self._contract = contract
        self._assets = dataset.sources.assets
        self._documents = by_kind(contract, dataset.readable)
        self._present = dataset.documents
        self._unread: dict[int, list[str]] = {}
        for name in dataset.unread:
            self._unread.setdefault(contract.stage_of(name).number, []).append(name)
        sites = sites_of(contract, dataset.readable, contract.schemas.keywords)
        self.index = Index(contract.tables, dataset.sources.outside, dataset.sources.code)
        fill(self.index, contract, dataset.documents.values(), sites, dataset.ancestry)
        with_files = {table for kind in contract.files if kind.rank in self._documents for table in kind.defines}
        self._tables_without_files = {table for kind in contract.files for table in kind.defines} - with_files
        self._sites: dict[int, list[Site]] = {}
        for site in sites:
            self._sites.setdefault(site.group.stage.number, []).append(site)
        checks = [check for keyword in contract.schemas.keywords.values() for check in keyword.checks]
        self._checks = sorted(checks, key=lambda check: check.rule.precedence)
        self.advice_rules = {check.rule.name for check in checks if check.rule.precedence is Precedence.ADVICE}
        self._ledger = Ledger()
        self.unwalked: list[Unwalked] = []  # those that may hide ids, references or stored values
        self.last_unwalked: list[Unwalked] = []  # all those of the latest stage
        self._hidden_ids: dict[str, dict[str, Stage]] = {}  # for each table, the files whose mistakes may hide some

    def check(self, stage: Stage, is_skipped: bool = False) -> ShapeResult:
        gaps = self._check_schemas(stage)
        found, keyword_gaps = self._check_keywords(stage, is_skipped, self._hidden_ids)
        return found, [*gaps, *keyword_gaps]

    def check_past_errors(self, stage: Stage) -> ShapeResult | None:
        """The references that were passed over because a mistake may hide their ids. None if there are none."""
        return self._check_keywords(stage, is_skipped=False, hidden_ids={}) if self._hidden_ids else None

    def may_hide_ids(self, table: str) -> bool:
        """Whether a mistake in the stages so far may."""
        return table in self._hidden_ids

    def _check_keywords(self, stage: Stage, is_skipped: bool, hidden_ids: dict[str, dict[str, Stage]]) -> ShapeResult:
        inspection = Inspection(
            stage=stage,
            is_skipped=is_skipped,
            sites=self._sites.get(stage.number, []),
            index=self.index,
            ledger=self._ledger,
            assets=self._assets,
            hidden_ids=hidden_ids,
            tables_without_files=self._tables_without_files,
        )
        for rule, run in self._checks:
            for problem in run(inspection):
                self._ledger.add(rule, problem)
        found = [
            PlacedFinding(to_finding(problem, rule.name, rule.severity, stage.number, rule.spans_files), places)
            for rule, problem, places in once_each(self._ledger.take_causes())
        ]
        return found, sorted(inspection.gaps)

    def _check_schemas(self, stage: Stage) -> list[NotChecked]:
        unread = self._unread.get(stage.number, [])
        reasons = [f"{listed(unread, most=5)} could not be read"] if unread else []
        undecided = 0
        for kind in self._contract.files.in_stage(stage):
            if kind.is_only_for_syntax:
                names = [document.name for document in self._documents.get(kind.rank, ())]
                reasons += [f"only the syntax of {listed(names, most=5)} is checked"] if names else []
            elif kind.rank not in self._documents and not unread:
                reasons.append(f"no file is left for {kind.pattern} to match")
            for document in self._documents.get(kind.rank, ()):
                if not kind.schema.accepts(document.data):
                    from validator.engine.keywords.standard.explain import explain  # noqa: PLC0415  1 ms; good data never pays

                    explain(kind.schema, Value.root(document), self._ledger)
                    if document.unfinished_at:
                        from validator.engine.check.undecided import check_undecided  # noqa: PLC0415

                        undecided += check_undecided(document, self._ledger)
        gaps = [NotChecked(rule="schema", reason=reason, stage=stage.number) for reason in reasons]
        if undecided:
            reason = (
                f"in {count(undecided, 'entry', 'entries')} a parent that is not in the data chooses the branch of the "
                "schema, so only values that fit no branch are found, and references in the branches are not followed"
            )
            gaps.append(NotChecked(rule="schema", reason=reason, stage=stage.number, is_partial=True))
        self._note_hidden_ids(stage, unread)
        return gaps

    def _note_hidden_ids(self, stage: Stage, unread: list[str]) -> None:
        hidden: list[tuple[str, Set[str]]] = [(name, self._tables_hidden_in(name)) for name in unread]
        reach = self._contract.schemas.reach
        self.last_unwalked = self._ledger.take_unwalked()
        for unwalked in self.last_unwalked:
            if reach.marks(unwalked.nodes):
                self.unwalked.append(unwalked)
                hidden += [(unwalked.at.file, reach.names(unwalked.nodes, key)) for key in (naming.ID, naming.ALIAS)]
        for name, tables in hidden:
            for table in tables:
                self._hidden_ids.setdefault(table, {})[name] = stage

    def _tables_hidden_in(self, name: str) -> frozenset[str]:
        """A file that is there has its path, and so the id that comes from that."""
        kind = self._contract.files.of(name)
        if kind and name in self._present:
            return kind.by_id | kind.has_aliases_in
        return self._contract.tables_in(name)
