"""Loads a contract's schemas, and finds which of our keywords they use where."""

from collections.abc import Iterable
from functools import partial

from validator.engine.contract import lint
from validator.engine.contract.contract import Schemas
from validator.engine.files.disk import FileTree
from validator.engine.keywords.keyword import Keyword
from validator.engine.keywords.table import load_keywords
from validator.engine.schema.library import load_library
from validator.engine.schema.node import Node
from validator.engine.schema.reach import Mark, Reach
from validator.engine.schema.shape import Shapes


def load_schemas(
    folder: str, paths: Iterable[str], draft: str, has_strict_integers: bool, tree: FileTree, implied: Iterable[str]
) -> Schemas:
    """`implied` are keywords whose checks are needed even if no schema has them."""
    library = load_library(folder, paths, draft, tree=tree)
    used = {keyword for node in library.nodes for keyword in node.keywords}.union(implied)
    keywords = load_keywords(used if has_strict_integers else used - {"type"})
    reach = Reach(library.nodes, partial(_marks_on, keywords))
    idle = tuple(lint.idle_constraints(library.nodes))
    return Schemas(library=library, shapes=Shapes(), reach=reach, keywords=keywords, idle_constraints=idle)


def _marks_on(keywords: dict[str, Keyword], node: Node) -> list[Mark]:
    return [
        Mark(name, named)
        for name, setting in node.keywords.items()
        if name in keywords and keywords[name].is_well_formed(setting)
        for named in keywords[name].marks(setting)
    ]
