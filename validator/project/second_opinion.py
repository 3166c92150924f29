"""Has an independent implementation agree that each of a contract's files is a valid schema."""

from jsonschema import validators
from referencing import Registry

from validator.engine.model.errors import ContractError, ContractFault
from validator.engine.model.values import to_pointer
from validator.engine.model.wording import shorten
from validator.engine.schema.library import Library

_LONGEST = 300


def check_schemas(library: Library) -> None:
    faults = []
    for path, schema in library.files.items():
        draft = validators.validator_for(schema)
        for error in draft(draft.META_SCHEMA, registry=Registry()).iter_errors(schema):
            where = f"{path}#{to_pointer(error.absolute_path)}"
            faults.append(
                ContractFault(where, f"the jsonschema library rejects it: {shorten(error.message, _LONGEST)}")
            )
    if faults:
        raise ContractError(faults)
