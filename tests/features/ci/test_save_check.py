"""`ci --base` never passes a change that breaks saves, however hard the old side is to read."""

import hashlib
import json
import os
import random
import re
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import clone, commit, fields, git, id_of, posix_only, rows, set_value, write, write_game

SAVED = 'saved-tables = ["items"]'
ITEMS = rows("id", id=id_of("items"), slots={"x-stored": True})
SWORD, AXE = {"id": "sword", "slots": [1, 2]}, {"id": "axe"}
NO_WARNINGS = {"snapshots/warnings.json": {"format": 1, "warnings": []}}


@pytest.fixture
def game():
    git("init", "--quiet", "--initial-branch", "main")
    write_game({"items/**/*.json": ITEMS}, SAVED)
    write(".", {"data/items/a.json": [SWORD, AXE]} | NO_WARNINGS)
    commit()


def accept_as_told(gamedata, result):
    [command] = {re.search(r"`(gamedata accept .*)`", found["help"])[1] for found in result.json["findings"]}
    assert gamedata(*shlex.split(command)[1:]).code == 2  # the reason is still the placeholder
    return gamedata(*shlex.split(command.replace("WHY", "meant"))[1:])


@pytest.mark.parametrize("old", ['[{"id": "axe"}],', "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"])
def test_an_old_file_that_cannot_be_read_is_a_breach_until_accepted(gamedata, report, game, old):
    write("data", {"items/a.json": old})
    commit()
    write("data", {"items/a.json": [SWORD]})
    assert report("ci --base main").rules == ["not-compared"]
    assert accept_as_told(gamedata, report("ci --base main")).code == report("ci --base main").code == 0
    write("data", {"items/a.json": []})
    assert report("ci --base main").code == 1


def test_an_old_contract_that_cannot_be_loaded(report, game):
    write("schemas", {"contract.toml": "name ="})
    commit()
    write_game({"items/**/*.json": ITEMS}, SAVED)
    assert report("ci --base main").rules == ["not-compared"]


def test_a_file_in_git_lfs_is_read_from_its_store(report, game):
    content = Path("data/items/a.json").read_bytes()
    oid = hashlib.sha256(content).hexdigest()
    write(".git/lfs/objects", {f"{oid[:2]}/{oid[2:4]}/{oid}": content})
    write("data", {"items/a.json": f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 1\n"})
    commit()
    write("data", {"items/a.json": [SWORD]})
    assert report("ci --base main").rules == ["removed-id"]


@posix_only
@pytest.mark.parametrize(("is_inside", "rule"), [(True, "removed-id"), (False, "not-compared")])
def test_ids_below_a_linked_folder(report, game, tmp_path_factory, is_inside, rule):
    folder = "dlc" if is_inside else tmp_path_factory.mktemp("outside")
    write(folder, {"b.json": [{"id": "bow"}, {"id": "net"}]})
    os.symlink(os.path.relpath(folder, "data/items"), "data/items/dlc")
    commit()
    write(folder, {"b.json": [{"id": "bow"}]})
    assert report("ci --base main").rules == [rule]


def test_ids_in_a_submodule_below_the_data(report, game):
    write("data/items/dlc", {"b.json": [{"id": "bow"}, {"id": "net"}]})
    git("init", "--quiet", cwd="data/items/dlc")
    commit(cwd="data/items/dlc")
    commit()
    write("data/items/dlc", {"b.json": [{"id": "bow"}]})
    assert report("ci --base main").rules == ["removed-id"]
    os.rename("data/items/dlc", "elsewhere")
    assert report("ci --base main").rules == ["not-compared"]


@pytest.mark.parametrize(("is_online", "rule"), [(True, "removed-id"), (False, "not-compared")])
def test_a_clone_without_blobs(report, game, monkeypatch, is_online, rule):
    write("data", {"items/a.json": [SWORD]})
    commit()
    git("config", "uploadpack.allowFilter", "true")
    clone("clone", "--filter=blob:none")
    monkeypatch.chdir("clone")
    if not is_online:
        git("remote", "set-url", "origin", Path("gone").absolute().as_uri())
    assert report("ci --base HEAD~1").rules == [rule]


def test_a_colleague_s_addition_is_not_my_removal(gamedata, report, game, monkeypatch):
    git("branch", "mine")
    write("data", {"items/b.json": [{"id": "fence"}]})
    commit()
    git("checkout", "--quiet", "mine")
    set_value("data/items/a.json", "/1/price", 5)
    commit()
    assert report("ci --base main").code == report("diff main...mine").code == 0
    assert report("diff main").rules == report("diff main..mine").rules == ["removed-id"]
    clone("shallow", "--depth=1", "--no-single-branch")
    monkeypatch.chdir("shallow")
    assert "no merge base" in gamedata("ci", "--base", "origin/main").out


def test_an_acceptance_clears_only_its_own_change_and_only_once(gamedata, report, game):
    set_value("data/items/a.json", "/0/slots", [1, 2, 3])
    assert accept_as_told(gamedata, report("ci --base main")).code == report("ci --base main").code == 0
    set_value("data/items/a.json", "/0/slots", [9])
    assert report("ci --base main").rules == ["stale-acceptance", "stored-value-changed"]
    assert gamedata("accept", "--base", "main", "--reason", "again").code == 0
    [entry] = json.loads(Path("snapshots/accepted.json").read_bytes())["accepted"]
    assert (entry["old"], entry["new"], entry["reason"]) == ([1, 2], [9], "again")
    set_value("data/items/a.json", "/0/slots", [1, 2])
    commit()
    set_value("data/items/a.json", "/0/slots", [9])
    assert report("ci --base main").code == 1
    assert gamedata("accept", "--base", "main", "--reason", "again").code == 0


def test_an_acceptance_without_values_works_until_it_is_merged(report, game):
    entry = {"rule": "stored-value-changed", "subject": "[sword].slots", "reason": "only appends"}
    write(".", {"mine.json": {"format": 1, "accepted": [entry]}})
    set_value("data/items/a.json", "/0/slots", [1, 2, 3])
    assert report("ci --base main --accepted mine.json").code == 0
    commit()
    set_value("data/items/a.json", "/0/slots", [9])
    write(".", {"mine.json": {"format": 1, "accepted": [entry | {"reason": "reworded"}]}})
    assert report("ci --base main --accepted mine.json").code == 1


def test_accept_gives_a_new_warning_its_reason(gamedata, report, game):
    write("data", {"spare.json": {}})
    assert gamedata("accept", "--reason", "for later").code == 0
    assert [found["reason"] for found in report("ci").json["findings"]] == ["for later"]


@pytest.mark.parametrize(("name", "old", "new"), [("prices.json", '{"a": 1}', '{"a": 2}'), ("prices.csv", "1", "2")])
def test_parity_covers_a_file_with_no_schema(gamedata, report, game, name, old, new):
    write("data", {name: old})
    shutil.copytree("data", "port")
    assert report("diff data port --parity").code == 0
    write("port", {name: new})
    assert report("diff data port --parity").rules == ["unaccepted-difference"]
    accept_as_told(gamedata, report("diff data port --parity"))
    assert report("diff data port --parity").code == 0


class Layout:
    """One of many ways to write the same items down, with a contract to match."""

    def __init__(self, rng):
        self.data, self.contract = rng.choice(["data", "Assets/data"]), rng.choice(["schemas", "rules"])
        self.folder, self.suffix = rng.choice(["items", "gear"]), rng.choice([".json", ".item"])
        self.key, self.table = rng.choice(["id", "key"]), rng.choice(["items", "items", "things"])
        self.form = rng.choice(["list", "wrapped", "map", "files"])
        self.is_union, self.has_comments = rng.random() < 0.4, rng.random() < 0.3

    def changed(self, rng):
        other, changed = Layout(rng), Layout(rng)
        vars(changed).update({key: rng.choice([value, value, vars(other)[key]]) for key, value in vars(self).items()})
        return changed

    def write(self, items, rng, is_guarded=True):
        for old in ("data", "Assets", "schemas", "rules"):
            shutil.rmtree(old, ignore_errors=True)
        id = {} if self.form == "map" else {self.key: id_of(self.table)}
        record = fields(**id, slots={"x-stored": is_guarded})
        if self.is_union:
            kinds = sorted({item["kind"] for item in items.values()})
            record = {
                "oneOf": [{"allOf": [record, fields(kind={"const": kind})], "required": ["kind"]} for kind in kinds]
            }
        schema = {
            "list": {"items": record},
            "wrapped": fields(all={"items": record}),
            "map": {"propertyNames": id_of(self.table), "additionalProperties": record},
            "files": record,
        }[self.form]
        saved = f'saved-tables = ["{self.table}"]\n' if is_guarded else ""
        write_game({f"{self.folder}/*{self.suffix}": schema}, f"{saved}json.comments = {json.dumps(self.has_comments)}")
        os.rename("schemas", self.contract)
        write(".", {"gamedata.toml": f'data = "{self.data}"\ncontract = "{self.contract}"'})
        groups = {}
        for name in rng.sample(list(items), len(items)):
            groups.setdefault(name if self.form == "files" else rng.choice("ab"), {})[name] = items[name]
        for file, group in groups.items():
            listed = [{self.key: name} | item for name, item in group.items()]
            content = {"list": listed, "wrapped": {"all": listed}, "map": group, "files": listed[0]}[self.form]
            text = ("// note\n" if self.has_comments else "") + json.dumps(content)
            write(self.data, {f"{self.folder}/{file}{self.suffix}": text})


@pytest.mark.parametrize("seed", range(80))
def test_whatever_else_changes_a_broken_save_fails_and_a_sound_one_passes(report, seed):
    rng = random.Random(seed)
    items = {name: {"kind": rng.choice("xyz"), "slots": [1, 2, index]} for index, name in enumerate("abcde")}
    layout = Layout(rng)
    git("init", "--quiet", "--initial-branch", "main")
    write(".", NO_WARNINGS)
    layout.write(items, rng)
    commit()
    name, harm = rng.choice(list(items)), rng.choice(["none", "remove", "change", "reorder", "drop"])
    items["new"] = {"kind": "x", "slots": []}
    if harm == "remove":
        del items[name]
    elif harm == "drop":
        del items[name]["slots"]
    elif harm != "none":
        items[name]["slots"] = [9] if harm == "change" else [*items[name]["slots"][1:], 1]
    layout.changed(rng).write(items, rng, is_guarded=harm == "none" or rng.random() < 0.7)
    result = report("ci --base main")
    assert result.code == (0 if harm == "none" else 1), result.rules
