"""The least that a Python script can do: parse, and check the shape. Usage: bare.py SCHEMA FILE"""

import gc
import sys
from pathlib import Path

import jsonschema_rs
import orjson

gc.disable()
schema, data = (orjson.loads(Path(path).read_bytes()) for path in sys.argv[1:])
sys.exit(any(jsonschema_rs.validator_for(schema).iter_errors(data)))
