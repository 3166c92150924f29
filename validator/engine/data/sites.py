"""The columns that one walk over the data finds, with the files that each came from."""

from typing import NamedTuple

from validator.engine.data.column import Column
from validator.engine.model.stages import Stage
from validator.engine.schema.shape import Shape


class FileGroup(NamedTuple):
    """Files that share a schema, and are walked together."""

    rank: int  # of their name or glob, in the contract's order
    pattern: str
    stage: Stage
    scope: str  # the file, if it is walked alone because it has a local table


class Site(NamedTuple):
    group: FileGroup
    shape: Shape
    column: Column
