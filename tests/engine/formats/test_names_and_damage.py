"""What the names of files and keys say, and what version control leaves in a file."""

import pytest

from validator.engine.formats.decoding import conflict_in
from validator.engine.formats.json.parser import STRICT_JSON
from validator.engine.formats.names import is_comment_key, is_json_name


def test_comment_keys():
    comments = ["//", "// why", "_comment", "__Comment2", "_comment_hp", "$comment", "#comment", "$schema", "a.//", "_"]
    assert [key for key in comments if not is_comment_key(key)] == []
    assert [
        key for key in ["comment", "_commentary", "$comment_title", "a_comment", "_id"] if is_comment_key(key)
    ] == []


def test_json_names():
    assert list(filter(is_json_name, ["a.json", "A.JSONC", "a.json.meta", "json"])) == ["a.json", "A.JSONC"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("length", [7, 12])
def test_a_conflict_is_found_with_any_line_end_and_marker_size(line_end, length):
    text = line_end.join(["[", "<" * length + " ours", "1", "=" * length, "2", ">" * length + " theirs", "]"])
    [fault] = STRICT_JSON.parse(text.encode()).faults
    assert "merge conflict" in fault.message
    assert fault.span == conflict_in(text) == (text.index("<"), text.rindex("<") + 1)


def test_a_heading_is_no_conflict():
    assert conflict_in("=======\nItems\n>>>>>>> Tools\n") is None
