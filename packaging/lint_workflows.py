"""Runs actionlint on the workflows, and on the steps of action.yml, which it reads only as part of a workflow.

Usage: lint_workflows.py COMMAND...
"""

import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent


def action_as_workflow() -> str:
    action = yaml.safe_load((ROOT / "action.yml").read_bytes())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    defaults = {name.upper(): details["default"] for name, details in action["inputs"].items() if "default" in details}
    job = {"runs-on": "ubuntu-latest", "env": defaults, "steps": action["runs"]["steps"]}
    return yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})


if __name__ == "__main__":
    subprocess.run([*sys.argv[1:], "-"], input=action_as_workflow().encode(), check=True)
    for workflow in ROOT.glob(".github/workflows/*.yml"):
        subprocess.run([*sys.argv[1:], workflow], check=True)
