"""What we accept, beside the game's own JSON reader and beside JavaScript's regular expressions."""

import json
import re
import shutil
import string
import subprocess
from pathlib import Path

import jsonschema_rs

from validator.engine.schema.patterns import for_rust

SAMPLE = '{"a":1,"b":[1,-2.5e1,],"s":"x//y","o":{"x":null,},"t":true,"l":[{"x":[]},{}]}'
COMMENTS = ["/* c */", "// c\n", "//\r", "/**/", "/***/", "/*/*/", "/*a*/ //b\n"]
INSERTS = [*COMMENTS, "//", "/*", "/", ",", "\t", "\u00a0", "0", "'"]


def test_newtonsoft_reads_whatever_driftlands_accepts_as_we_do(driftlands, newtonsoft):
    texts = [SAMPLE[:at] + insert + SAMPLE[at:] for at in range(len(SAMPLE) + 1) for insert in INSERTS]
    shutil.copy(newtonsoft, ".")
    subprocess.run(
        ["mcs", "-r:Newtonsoft.Json.dll", "-out:reader.exe", Path(__file__).with_name("Reader.cs")], check=True
    )
    done = subprocess.run(["mono", "reader.exe"], input=json.dumps(texts).encode(), capture_output=True, check=True)
    theirs = dict(zip(texts, done.stdout.splitlines(), strict=True))
    ours = {text: driftlands.format.parse(text.encode()) for text in texts}
    accepted = {text: parsed.data for text, parsed in ours.items() if not parsed.faults}
    assert len(accepted) > 300 and accepted == {text: json.loads(theirs[text]) for text in accepted}
    blamed = [text for text, parsed in ours.items() if parsed.faults and "game cannot" in parsed.faults[0].message]
    assert len(blamed) > 30 and all(theirs[text] == b"null" for text in blamed)


# With the `u` flag, as JSON Schema asks; or without it, for a pattern that only the older syntax allows.
NODE = """
const [patterns, texts] = JSON.parse(require("fs").readFileSync(0));
const compiled = (pattern, flags) => { try { return new RegExp(pattern, flags) } catch { return null } };
console.log(JSON.stringify(patterns.map(pattern => {
  const strict = compiled(pattern, "u"), regex = strict ?? compiled(pattern, "");
  return regex && [strict !== null, texts.map(text => regex.test(text))];
})));
"""


def test_every_escape_means_what_it_does_in_node_or_is_refused():
    escapes = [f"\\{char}" for char in string.printable[:95]] + [r"\cJ", r"\x41", r"\u0041", r"\u{41}", r"\p{Lu}"]
    forms = ["^%s$", "^[%s]$", "^[^%s]$", "a%s", "(?!x)^%s$"]
    patterns = [form % escape for escape in escapes for form in forms]
    texts = [*map(chr, range(128)), *"é٣\u00a0\u2028\ufeff\u0085", "", "aa", "a b", "aé", "a\n", "a<", "a>", "aA", "az"]
    done = subprocess.run(["node", "-e", NODE], input=json.dumps([patterns, texts]).encode(), capture_output=True)
    for pattern, answer in zip(patterns, json.loads(done.stdout), strict=True):
        try:
            ours = list(map(jsonschema_rs.validator_for({"pattern": for_rust(pattern)}).is_valid, texts))
        except ValueError:
            is_standard = answer is not None and answer[0]
            assert not is_standard and re.search(r"\\\w", pattern), pattern
        else:
            assert answer is None or ours == answer[1], pattern
