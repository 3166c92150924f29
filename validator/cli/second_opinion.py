"""Lives in the command line because `jsonschema` is slow to import."""

from validator.contract.library import Library
from validator.model.errors import ContractError
from validator.model.values import to_pointer
from validator.model.wording import shorten


def check_schemas(library: Library) -> None:
    """Has an independent implementation agree that each of the contract's files is a valid schema."""
    from jsonschema import validators
    from referencing import Registry

    for uri, schema in library.files.items():
        draft = validators.validator_for(schema)
        for error in draft(draft.META_SCHEMA, registry=Registry()).iter_errors(schema):
            where = f"{library.paths[uri]}#{to_pointer(error.absolute_path)}"
            raise ContractError(where, f"the jsonschema library rejects it: {shorten(error.message, 300)}")
