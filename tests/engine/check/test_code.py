"""`used-from`: the ids that the game's code uses."""

import shutil
from pathlib import Path

import pytest
from helpers import commit, git, replace, rows, spawn, write, write_game

USES = """[tables.mobs]\nused-from = [{ files = "../src/*.cs", pattern = 'Mobs\\["([\\w:]+)"\\]' }]\n"""
BOSS = Path("src/Boss.cs")


def game(*ids, code='// a rat\r\nx = Mobs["rat"];\r\n', before="", after=""):
    write_game({"a.json": rows(id={"x-id": "mobs"})}, before + USES + after)
    write("data", {"a.json": [{"id": id} for id in ids]})
    BOSS.parent.mkdir(exist_ok=True)
    BOSS.write_bytes(code.encode() if isinstance(code, str) else code)


def found(gamedata):
    findings = gamedata("check", "--format", "json").json["findings"]
    return [(one["rule"], one["path"], one["line"], one["column"]) for one in findings]


def test_an_unknown_id_is_found_at_its_place(gamedata):
    game("raat")
    assert found(gamedata) == [("unknown-id", "src/Boss.cs", 2, 11)]
    assert "did you mean `raat`?" in gamedata("check").out
    assert "file=src/Boss.cs,line=2" in gamedata("check", "--format", "github").out


@pytest.mark.parametrize(("before", "after"), [('must-use = ["mobs"]\n', ""), ("", "starts = []")])
def test_it_counts_as_a_use(gamedata, before, after):
    game("rat", "bat", before=before, after=after)
    assert [one["subject"] for one in gamedata("check", "--format", "json").json["findings"]] == ["[bat].id"]


def test_a_comment_counts_unless_the_pattern_says_what_one_is(gamedata):
    game(
        "rat",
        "bat",
        code='// Mobs["bat"]\n/* a\nMobs["cat"] */ Go("http://a", Mobs["rat"]);\n',
        before='must-use = ["mobs"]\n',
    )
    assert found(gamedata) == [("unknown-id", "src/Boss.cs", 3, 7)]
    replace("schemas/contract.toml", "pattern = '", r"""pattern = '//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|""")
    assert [one["subject"] for one in gamedata("check", "--format", "json").json["findings"]] == ["[bat].id"]


def test_a_broken_file_of_ids_blames_no_code(gamedata):
    game("rat")
    Path("data/a.json").write_text("[{")
    assert [path for _, path, _, _ in found(gamedata)] == ["data/a.json"]


def test_absent_code_stops_a_check(gamedata):
    game("bat", before='must-use = ["mobs"]\n')
    shutil.rmtree("src")
    result = gamedata("check")
    assert result.code == 2 and "`used-from` of `mobs`" in result.err


def test_a_second_group_is_refused(gamedata):
    game("rat")
    replace("schemas/contract.toml", "' }]", r"|Spawn\((\w+)' }]")
    result = gamedata("check")
    assert result.code == 2 and "second group" in result.err


def test_boot_reads_no_code():
    game("bat", before='must-use = ["mobs"]\n')
    result = spawn("gamedata-boot", "data", "--contract", "schemas")
    assert result.code == 0 and result.json["findings"] == []
    assert [gap["rule"] for gap in result.json["notChecked"]] == ["unknown-id", "unused-id"]


def test_a_pattern_that_finds_nothing_is_told(gamedata):
    game("rat", code="")
    result = gamedata("check", "--format", "json")
    assert result.code == 0 and "gives no id" in result.json["notChecked"][0]["reason"]


def test_an_old_revision_needs_no_code(gamedata):
    game("rat")
    shutil.move("src", "later")
    git("init")
    commit()
    shutil.move("later", "src")
    gamedata("ci", "--update-snapshot")
    assert gamedata("ci", "--base", "HEAD").code == 0


@pytest.mark.parametrize("settings", ["", "open = true"])
def test_a_used_entry_cannot_be_removed(gamedata, settings):
    game("rat", "bat", after=settings)
    assert gamedata("edit", "remove", "mobs[rat]").code == 1
    assert gamedata("edit", "remove", "mobs[bat]").code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rename_changes_no_other_byte(gamedata, encoding):
    game("rat", code='// é rat\r\nMobs["rat"], Mobs["core:rat"]'.encode(encoding), after='namespace = "core"')
    assert gamedata("edit", "rename", "mobs[rat]", "vole").code == 0
    assert BOSS.read_bytes() == '// é rat\r\nMobs["vole"], Mobs["core:vole"]'.encode(encoding)


def test_a_number_is_renamed(gamedata):
    game(7, code='Mobs["7"]')
    assert gamedata("edit", "rename", "mobs[7]", "8").code == 0 and BOSS.read_text() == 'Mobs["8"]'


@pytest.mark.parametrize(
    ("code", "arguments", "reason"),
    [
        (b'// \xe9\nMobs["rat"]', ["vole"], "not UTF-8"),
        (b'Mobs["rat"]', ["big-rat"], "would not find"),
        (b'Mobs["rat"]', ["vole", "--overrides", "mine"], "no override can replace it"),
    ],
)
def test_a_rename_that_would_harm_the_code_is_refused(gamedata, code, arguments, reason):
    game("rat", code=code)
    Path("mine").mkdir()
    result = gamedata("edit", "rename", "mobs[rat]", *arguments)
    assert result.code == 1 and reason in result.err and BOSS.read_bytes() == code


def test_code_may_name_a_text(gamedata):
    texts = '[texts.ui]\nfiles = "../lang/{language}.json"\nsource = "en"\n'
    uses = """[tables.ui]\nused-from = [{ files = "../*.gd", pattern = 'tr\\("(\\w+)"' }]\n"""
    game("rat", before='must-use = ["ui"]\n' + texts + uses)
    write("lang", {"en.json": {"hi": "Hi"}, "de.json": {"hi": "Hallo"}})
    Path("a.gd").write_text('tr("hi")')
    assert found(gamedata) == []
    assert gamedata("edit", "rename", "ui[hi]", "hello").code == 0 and Path("a.gd").read_text() == 'tr("hello")'
    Path("a.gd").write_text('tr("hello") tr("bye")')
    assert found(gamedata) == [("unknown-id", "a.gd", 1, 17)]


def test_show_lists_the_use(gamedata):
    game("rat")
    assert "in code  src/Boss.cs:2" in gamedata("show", "mobs[rat]").out


@pytest.mark.parametrize("new", ["r&t", "r<t", "rat's", "r{a}t", "$rat", "r\\t"])
def test_a_rename_writes_no_sign_of_syntax(gamedata, new):
    game("rat")
    contract = Path("schemas/contract.toml")
    contract.write_text(contract.read_text().replace("[\\w:]+", ".+?"))
    before = BOSS.read_bytes()
    result = gamedata("edit", "rename", "mobs[rat]", new)
    assert result.code == 1 and "may need escaping" in result.err and BOSS.read_bytes() == before


def test_patterns_that_overlap_refuse_a_rename(gamedata):
    game("rat", code='Mobs["core:rat"]', after='namespace = "core"')
    contract = Path("schemas/contract.toml")
    second = """used-from = [{ files = "../src/*.cs", pattern = 'core:(\\w+)' }, """
    contract.write_text(contract.read_text().replace("used-from = [", second))
    result = gamedata("edit", "rename", "mobs[rat]", "vole")
    assert result.code == 1 and "overlapping" in result.err and BOSS.read_text() == 'Mobs["core:rat"]'


@pytest.mark.parametrize("pattern", [r"^mob=(\w+)$", r"^mob=(.+)", r"=(\w+)\n", r"=(\w+)\r\n"])
def test_crlf_hides_no_use(gamedata, pattern):
    game("rat", code="\r\n\r\nmob=rat\r\nmob=gone\r\n")
    contract = Path("schemas/contract.toml")
    contract.write_text(contract.read_text().replace(r'Mobs\["([\w:]+)"\]', pattern))
    assert found(gamedata) == [("unknown-id", "src/Boss.cs", 4, 5)]
    assert gamedata("edit", "rename", "mobs[rat]", "vole").code == 0
    assert BOSS.read_bytes() == b"\r\n\r\nmob=vole\r\nmob=gone\r\n"


@pytest.mark.parametrize("settings", ["open = true", 'external = ["r*"]', 'known = ["rat"]'])
def test_the_gate_catches_the_removal_of_an_entry_that_only_code_uses(gamedata, settings):
    game("rat", "bat", after=settings)
    gamedata("ci", "--update-snapshot")
    git("init")
    commit()
    write("data", {"a.json": [{"id": "rat"}]})
    assert gamedata("ci", "--base", "HEAD").code == 0
    write("data", {"a.json": [{"id": "bat"}]})
    result = gamedata("ci", "--base", "HEAD")
    assert result.code == 1 and "removed-in-use" in result.out and "src/Boss.cs" in result.out


def test_a_modder_needs_no_code(gamedata):
    game("rat", before="[mods]\n")
    shutil.rmtree("src")
    write("more", {"a.json": [{"id": "bat"}]})
    result = gamedata("check", "--mod", "more", "--mods-only", "--format", "json")
    assert result.code == 0 and "used-from" in result.json["notChecked"][0]["reason"]


def test_an_error_in_code_is_not_said_to_stop_boot(gamedata):
    game("bat", before="halts-boot = true\n")
    assert "CI will fail" in gamedata("check").out
    game("bat")
    assert gamedata("accept", "--errors", "--reason", "dead code").code == 0
    result = gamedata("ci")
    assert result.code == 0 and "would stop" not in result.out


def test_an_id_that_only_an_override_has_does_not_pass_the_gate(gamedata):
    game("bat")
    write("mine", {"a.json": [{"id": "rat"}]})
    assert gamedata("check", "--overrides", "mine").code == 0
    assert "unknown-id" in gamedata("ci").out


def test_the_cases_own_data_needs_no_code(gamedata):
    game("rat", before='must-use = ["mobs"]\n')
    case = {"name": "unused", "expect": ["unused-id a.json#/0/id"]}
    write("schemas", {"cases.json": [case], "cases/data/a.json": [{"id": "bat"}]})
    assert gamedata("test").code == 0
