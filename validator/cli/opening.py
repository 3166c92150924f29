"""Opens the project that a command works on."""

from validator.project.project import Project
from validator.project.settings import find_settings
from validator.project.setup import Choices, Setup


def open_project(choices: Choices) -> Project:
    return Project.open(Setup(choices, find_settings()))
