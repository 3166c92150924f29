"""All that a contract's Python needs to import."""

from validator.contract.rule import Measurement, Problem, gate, rule
from validator.contract.value import Value
from validator.model.findings import Severity
from validator.validate.game import Game

__all__ = ["Game", "Measurement", "Problem", "Severity", "Value", "gate", "rule"]
