"""Each side is judged under its own contract, nothing hides a change to saves, and no verdict beats the gate's."""

import json
import re
import shlex
from pathlib import Path

import pytest
from helpers import commit, fields, git, id_of, ref, replace, rows, set_value, write, write_game

MOBS = rows(
    "id",
    id=id_of("mobs"),
    hp={"type": "integer"},
    drop=ref("mobs"),
    cells={"type": "array", "x-stored": True},
    stats=fields(bit={"x-stored": True}) | {"type": "object"},
)
SAVED = 'saved-tables = ["mobs"]\n'
INHERIT = '[tables.mobs]\ninherit = "like"\n'
RAT, BAT = {"id": "rat", "hp": 5, "cells": [1]}, {"id": "bat", "hp": 5}
KING = {"id": "king", "like": "rat", "cells": [2]}
GATE = '''
@gate(stage="main")
def too_tough(game):
    """Too tough."""
    for mob in game.entries("mobs"):
        yield Measurement(mob["hp"], mob["hp"].value, limit=500)
'''
COMBINE = """
@combine(table="mobs")
def join(parent, child):
    return dict(parent.items()) | dict(child.items()) | {"cells": parent["cells"].value + child["cells"].value}
"""


@pytest.fixture
def release(gamedata):
    def release(files, settings=SAVED, rules="", schema=MOBS, mod=None):
        git("init", "--quiet", "--initial-branch", "main")
        write_game({"*.json": schema}, settings, rules)
        write("data", files)
        if mod is not None:
            write(".", {"dlc/x.json": mod, "gamedata.toml": 'data = "data"\ncontract = "schemas"\nmods = ["dlc"]'})
        assert gamedata("accept", "--errors", "--reason", "old").code == 0
        commit()

    return release


def remove_first():
    write("data", {"a.json": json.loads(Path("data/a.json").read_bytes())[1:]})


def standing(result):
    return sorted(found["rule"] for found in result.json["findings"] if not found["accepted"])


def accept_as_told(gamedata, finding):
    command = re.search(r"`gamedata (accept .*)`", finding["help"])[1]
    return gamedata(*shlex.split(command.replace("WHY", "meant")))


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        ("", 'ignore = ["b.json"]', "removed-id"),
        (INHERIT, "", "stored-value-changed"),
        ("", '[tables.mobs]\nabstract = "plan"', "removed-id"),
    ],
)
def test_a_setting_that_changes_what_saves_hold(release, report, before, after, rule):
    release({"a.json": [RAT], "b.json": [{"id": "cub", "like": "rat", "plan": True}]}, SAVED + before)
    write_game({"*.json": MOBS}, SAVED + after)
    assert standing(report("ci --base main")) == [rule]
    commit()
    write_game({"*.json": MOBS}, SAVED + before)
    assert standing(report("diff HEAD~1 HEAD")) == [rule]


def test_another_way_to_lay_mods(release, report):
    release({"a.json": [RAT]}, SAVED + '[mods]\nsame-id = "merge"', mod=[{"id": "rat", "hp": 6}])
    replace("schemas/contract.toml", '"merge"', '"replace"')
    assert standing(report("ci --base main")) == ["stored-value-changed"]


def test_a_changed_combine_is_a_breach_until_accepted(release, report, gamedata):
    release({"a.json": [RAT, KING]}, SAVED + INHERIT, COMBINE)
    replace("schemas/rules.py", "@combine", f"{GATE}\n# joins\n@combine")
    assert report("diff main").json["verdict"] == "No changes."
    replace("schemas/rules.py", 'child["cells"].value}', 'child["cells"].value * 2}')
    [finding] = report("ci --base main").json["findings"]
    assert (finding["rule"], report("diff main").json["changes"]) == ("not-compared", [])
    assert accept_as_told(gamedata, finding).code == 0
    replace("schemas/rules.py", "* 2", "* 3")
    assert "not-compared" in standing(report("ci --base main"))


def test_a_changed_combine_that_saves_do_not_need_is_only_listed(release, report):
    release({"a.json": [RAT, KING]}, SAVED + INHERIT, COMBINE, schema=rows(id=id_of("mobs")))
    replace("schemas/rules.py", 'child["cells"].value}', 'child["cells"].value * 2}')
    result = report("diff main")
    assert (result.code, result.json["verdict"]) == (0, "No changes in what could be compared.")
    assert report("diff main --parity").rules == ["unaccepted-difference"]


def test_a_renamed_key_breaks_no_old_revision(release, report):
    release({"a.json": [RAT]}, rules=GATE)
    for name in ("data/a.json", "schemas/0.json", "schemas/rules.py"):
        Path(name).write_text(Path(name).read_text().replace('"hp"', '"health"'))
    commit()
    for sides in ("HEAD~1", "HEAD HEAD~1"):
        result = report(f"diff {sides}")
        [gap] = result.json["notCompared"]
        assert result.code == 0 and gap.startswith("what `too-tough` finds, because its Python in HEAD~1")


@pytest.mark.parametrize(
    ("rules", "old", "rules_found"),
    [(GATE, [{"id": "rat"}], []), (COMBINE, [BAT, KING | {"like": "bat"}], ["not-compared"])],
)
def test_a_crash_on_old_data_is_not_exit_2(release, report, rules, old, rules_found):
    release({"a.json": [RAT, BAT, KING]}, SAVED + INHERIT, rules)
    write("old", {"a.json": old})
    result = report("diff old")
    assert result.rules == rules_found and "crashe" in result.json["notCompared"][0]


def test_a_revision_keeps_its_known_errors(release, report, gamedata):
    release({"a.json": [RAT, BAT | {"drop": "gone"}]})
    set_value("data/a.json", "/1/drop", "rat")
    assert gamedata("ci", "--update-snapshot").code == report("diff HEAD HEAD").code == 0


@pytest.mark.parametrize("outside", ['external = ["*"]', 'known = ["rat"]'])
@pytest.mark.parametrize("key", ["drop", "like"])
def test_an_entry_in_use_is_missed(release, report, gamedata, outside, key):
    release({"a.json": [RAT, {"id": "elk", "drop": "rat"} if key == "drop" else KING]}, INHERIT + outside)
    refused = gamedata("edit", "remove", "mobs[rat]")
    assert refused.code == 1 and "removed-in-use" in refused.out
    assert gamedata("edit", "remove", "mobs[rat]", "--force").code == 0
    [finding] = report("diff main").json["findings"]
    assert (finding["rule"], report("ci --base main").code) == ("removed-in-use", 1)
    assert accept_as_told(gamedata, finding).code == 0


def test_an_entry_in_use_may_move_to_the_code(release, report):
    release({"a.json": [RAT, {"id": "elk", "drop": "rat"}]}, '[tables.mobs]\nknown = ["bat"]')
    remove_first()
    replace("schemas/contract.toml", '["bat"]', '["bat", "rat"]')
    assert report("ci --base main").code == 0


def test_a_saved_id_that_moves_to_the_code_is_kept_and_one_that_was_known_is_not(release, report):
    release({"a.json": [RAT, BAT]}, SAVED + '[tables.mobs]\nknown = ["bat"]')
    remove_first()
    replace("schemas/contract.toml", '["bat"]', '["bat", "rat"]')
    assert standing(report("ci --base main")) == []
    write("data", {"a.json": []})
    assert standing(report("ci --base main")) == ["removed-id"]


@pytest.mark.parametrize(
    ("new", "rule"), [([BAT], "removed-id"), ([RAT | {"cells": [9]}, BAT], "stored-value-changed")]
)
@pytest.mark.parametrize("mod", [[RAT], [{"id": "elk"}]])
def test_a_mod_hides_no_change_to_the_shipped_data(release, report, new, rule, mod):
    release({"a.json": [RAT, BAT]}, SAVED + "[mods]", mod=mod)
    write("data", {"a.json": new})
    assert standing(report("ci --base main")) == [rule]


@pytest.mark.parametrize(
    ("flawed", "old", "new"),
    [
        ('[{"id": "elk", "hp": "x", "cells": [7]}]', "[7]", "[8]"),
        ('[{"id": "elk", "hp": .5, "cells": [7]}]', "[7]", "[8]"),
        ('[{"id": "elk", "cells": [7]}, {"id": "elk", "cells": [7] }]', "[7] ", "[8]"),
        ('[{"id": "elk", "stats": [{"bit": 7}]}]', "7", "8"),
        ('[{"cells": [7]}]', "[7]", "[8]"),
    ],
)
def test_a_known_error_hides_no_change(release, report, flawed, old, new):
    release({"a.json": [RAT, BAT], "b.json": flawed})
    remove_first()
    result = report("diff main")
    assert (result.rules, [one["kind"] for one in result.json["changes"]]) == (["removed-id"], ["removed"])
    write("data", {"a.json": [RAT, BAT], "b.json": flawed.replace(old, new)})
    assert {"stored-value-changed", "not-compared"} & set(report("diff main").rules)


def test_each_finding_suggests_only_itself(release, report, gamedata):
    release({"a.json": [RAT, BAT]})
    write("data", {"a.json": []})
    first, second = report("ci --base main").json["findings"]
    assert accept_as_told(gamedata, first).code == 1
    assert [found["subject"] for found in report("diff main").json["findings"]] == [second["subject"]]


def test_no_acceptance_that_any_base_needs_is_called_stale(release, report, gamedata):
    release({"a.json": [RAT, BAT]})
    for mobs in ([RAT | {"cells": [2]}, {"id": "elk"}], [RAT | {"cells": [3]}, {"id": "elk"}], [RAT | {"cells": [3]}]):
        write("data", {"a.json": mobs})
        assert gamedata("accept", "--base", "main", "--reason", "meant").code == 0
        commit()
    for base in ("HEAD", "HEAD~1", "HEAD~2", "HEAD~3"):
        assert report(f"ci --base {base}").rules == []
    set_value("data/a.json", "/0/cells", [4])
    assert "stored-value-changed" in report("ci --base HEAD~3").rules
    assert gamedata("accept", "--base", "HEAD~3", "--reason", "for the release").code == 0
    assert report("ci --base HEAD").rules == ["stored-value-changed"]
    set_value("data/a.json", "/0/cells", [3])
    assert report("ci --base HEAD~2").rules == []


@pytest.mark.parametrize("format", ["text", "json", "markdown", "html"])
def test_a_diff_opens_with_what_the_gate_would_say(gamedata, repository, format):
    replace("data/enemies.json", '"maxHp": 30', '"maxHp": 55')
    assert "Tuning only: 1 change, but CI will fail." in gamedata("diff", "HEAD", "--format", format).out
    set_value("data/inventory.json", "/bagSlots", 15)
    result = gamedata("diff", "HEAD", "--format", format)
    assert result.code == 1 and "The game will not boot: the working data has 1 error." in result.out


@pytest.mark.parametrize("hp", ["31", "55"])
def test_an_edit_ends_as_check_does(gamedata, repository, hp):
    edit = gamedata("edit", "set", "enemies[rusher].maxHp", hp)
    assert edit.err.splitlines()[-1] == gamedata("check").out.splitlines()[-1]
    assert ("no findings" in edit.out) == (gamedata("ci").code == 0)


@pytest.mark.parametrize("command", ["check", "ci", "ci --format markdown", "diff main"])
def test_a_pass_with_a_known_error_says_that_boot_stops(release, gamedata, command):
    release({"a.json": [BAT | {"drop": "gone"}]})
    result = gamedata(*command.split())
    assert result.code == 0 and "would stop on 1 known error" in result.out


def test_an_abstract_record_does_not_hide_the_stored_values_of_another_with_its_id(release, report):
    plan = {"id": "rat", "plan": True, "cells": [7]}
    release({"a.json": [plan, RAT]}, SAVED + '[tables.mobs]\nabstract = "plan"\nmay-repeat = true')
    write("data", {"a.json": [plan | {"cells": [8]}, RAT]})
    assert standing(report("ci --base main")) == []
    write("data", {"a.json": [plan, RAT | {"cells": [2]}]})
    assert standing(report("ci --base main")) == ["stored-value-changed"]
