from helpers import fields, write_game


def test_a_field_s_page(gamedata, snapshot):
    assert gamedata("explain", "telegraphMs").out + gamedata("explain", "windupSecs").out == snapshot


def test_a_key_in_two_files_has_a_page_for_each_with_its_own_rules(gamedata):
    player, enemy = gamedata("explain", "moveSpeed").out.split("enemies.json")
    assert "at least 5" in player and "0.5 to 15" in enemy
    assert "too-many-hits" in gamedata("explain", "enemies.json:enemies[bulwark].maxHp").out
    assert "instant-knockback" in gamedata("explain", "knockback.secs", "--format", "markdown").out


def test_a_rule_counts_if_a_helper_of_it_reads_the_field(gamedata):
    assert "unobtainable-item" in gamedata("explain", "recipes.stationTier").out
    assert "enemy-never-spawns" in gamedata("explain", "spawnPoints.band").out


def test_a_misspelt_field_gets_a_suggestion(gamedata):
    result = gamedata("explain", "telegrafMs")
    assert result.code == 2 and "did you mean `telegraphMs`" in result.err


def test_a_recursive_schema(gamedata):
    write_game({"a.json": fields(size={"description": "How large."}, parts={"items": {"$ref": "#"}})})
    assert gamedata("explain", "size").out.count("How large.") == 1
