"""All that a contract's Python needs to import."""

from validator.contract.rule import Measurement, combine, gate, rule
from validator.documents.problem import Problem
from validator.documents.value import Value
from validator.model.findings import Severity
from validator.validate.game import Game

__all__ = ["Game", "Measurement", "Problem", "Severity", "Value", "combine", "gate", "rule"]
