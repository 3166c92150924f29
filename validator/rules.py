"""All that a contract's Python needs to import."""

from validator.engine.check.game import Game
from validator.engine.contract.rule import Measurement, combine, gate, rule
from validator.engine.data.problem import Problem
from validator.engine.data.value import Value
from validator.engine.model.findings import Severity

__all__ = ["Game", "Measurement", "Problem", "Severity", "Value", "combine", "gate", "rule"]
