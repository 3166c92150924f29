import json
import random
import re

import pytest
from helpers import SAMPLE, parse, validated
from hypothesis import given
from hypothesis import strategies as st

from validator.engine.files.folder import MemoryFolder
from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.digest import digest
from validator.engine.model.values import descend, from_pointer
from validator.report import concise, json_report, text

FILES = {path.name: path.read_bytes() for path in sorted(SAMPLE.glob("*.json"))}
SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8)
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=6), inner), max_leaves=6
)


def slots(value):
    if not isinstance(value, dict | list):
        return
    for step in value if isinstance(value, dict) else range(len(value)):
        yield value, step
        yield from slots(value[step])


@st.composite
def edited(draw):
    name = draw(st.sampled_from(list(FILES)))
    document = json.loads(FILES[name])
    for _ in range(draw(st.integers(0, 2))):
        places = list(slots(document))
        parent, step = places[draw(st.integers(0, len(places) - 1))]
        parent[draw(st.text(max_size=5)) if isinstance(parent, dict) and draw(st.booleans()) else step] = draw(VALUES)
    return name, document


def restyle(value, rng):
    """The same value with other layout, comments, trailing commas and key order."""

    def gap():
        return rng.choice(["", " ", "\n", "\r\n", "\r", "\t", ' /* é🔥\n" ,] */ ', ' // "x": [\n'])

    if isinstance(value, dict):
        members = [f"{json.dumps(k)} :{gap()}{restyle(v, rng)}" for k, v in rng.sample(list(value.items()), len(value))]
    elif isinstance(value, list):
        members = [restyle(element, rng) for element in value]
    else:
        return json.dumps(value, ensure_ascii=rng.random() < 0.5)
    body = ",".join(gap() + member + gap() for member in members) + rng.choice(["", "," + gap()] if members else [""])
    return ("{%s}" if isinstance(value, dict) else "[%s]") % body


def check(contract, name, raw):
    return validated(contract, MemoryFolder(FILES | {name: raw})).report


@given(edited(), st.integers())
def test_a_reported_position_holds_the_reported_value(driftlands, edit, seed):
    name, document = edit
    content = restyle(document, random.Random(seed))
    starts = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", content))]
    for finding in check(driftlands, name, content.encode("utf-8-sig")).findings:
        if finding.at.file == name and finding.at.excerpt:
            rest = content[starts[finding.at.line - 1] + finding.at.column - 1 :]
            steps = from_pointer(finding.at.pointer)
            wanted = steps[-1] if finding.rule in ("unknown-key", "forbidden-key") else descend(document, steps)
            if isinstance(wanted, dict | list):
                assert rest[0] == json.dumps(wanted)[0]
            else:
                assert repr(json.JSONDecoder().raw_decode(rest)[0]) == repr(wanted)


@given(edited(), st.integers(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_layout_comments_and_key_order_change_nothing(driftlands, edit, seed, encoding):
    def outcome(raw):
        report = check(driftlands, name, raw)
        found = sorted((f.rule, f.at.file, f.at.pointer, f.at.subject) for f in report.findings)
        return found, report.data_hash, report.content_hash, report.gates

    name, document = edit
    assert outcome(restyle(document, random.Random(seed)).encode(encoding)) == outcome(json.dumps(document).encode())


@given(
    st.sampled_from(list(FILES)),
    st.floats(0, 1),
    st.integers(0, 9),
    st.binary(max_size=6) | st.text(max_size=4).map(str.encode),
)
def test_no_damage_gives_a_traceback_or_a_raw_control_character(driftlands, name, where, cut, junk):
    at = int(where * len(FILES[name]))
    report = check(driftlands, name, FILES[name][:at] + junk + FILES[name][at + cut :])
    assert json.loads(json_report.render(report))["canBoot"] == report.can_boot
    assert (text.render(report, 50).plain() + concise.render(report).decode()).replace("\n", "").isprintable()


@given(st.lists(st.sampled_from([*"[]{}\",:\\/*'“\n 0-.e", "1", "true", '"a"', "NaN", "\\u", "é"]), max_size=12))
def test_we_accept_exactly_what_a_strict_parser_does(tokens):
    def refuse(*_):
        raise ValueError

    def distinct(pairs):
        return dict(pairs) if len(dict(pairs)) == len(pairs) else refuse()

    content = "".join(tokens)
    document = parse(content, Dialect())
    try:
        expected = json.loads(content, parse_constant=refuse, object_pairs_hook=distinct)
        json.dumps(expected, allow_nan=False)
    except ValueError:
        assert document.faults
        assert document.locate_span(document.faults[0].span).line >= 1
    else:
        assert (document.data, document.faults) == (expected, ())


@given(VALUES | st.lists(st.floats(allow_nan=False, allow_infinity=False)))
def test_both_ways_to_a_digest_agree(value):
    assert digest(value, in_bulk=True) == digest(value, in_bulk=False)


@given(st.lists(VALUES | st.sampled_from(["a,b", ",", {"k,": [",", 1]}]), min_size=1, max_size=3), st.integers())
def test_each_element_of_a_long_list_is_found_in_any_order(kinds, seed):
    rng = random.Random(seed)
    elements = rng.choices(kinds, k=150)
    written = restyle({"list": elements}, rng)
    for content in (written, written.replace('"a,b"', '"a\\u002Cb"')):
        spans = parse(content, Dialect(comments=True, trailing_commas=True)).layout.spans
        read = list(spans.members(spans.member_at(("list",)).start))
        for index in rng.sample(range(150), 20):
            assert spans.member_at(("list", index)) == read[index]
        with pytest.raises(LookupError):
            spans.member_at(("list", rng.choice([150, 151, 200])))


def test_an_element_is_found_though_a_rule_has_changed_those_before_it():
    source = parse(json.dumps([{"n": n} for n in range(100)], indent=1), Dialect())
    for record in source.data[:50]:
        record["cached"] = 1
    assert source.locate((70, "n")).line == 3 + 3 * 70
