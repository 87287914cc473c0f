import json

import lootwright as lw

RING = """\
tables:
  halls:
    entries:
      - {item: "┌"}
      - {item: "┐"}
      - {item: "└"}
      - {item: "┘"}
      - {item: "│"}
      - {item: bridge, stock: 2, data: {exits: EW, art: "="}}
"""


def test_the_default_map_and_its_seed(run):
    result = run("tiles")
    assert result.stdout == f"{lw.lay_tiles(result.stderr.split()[1])}\n"
    assert len(result.stdout.splitlines()) == 15


def test_json_and_files(run, tmp_path):
    result = run("tiles", "--seed", 3, "--size", "7x2", "--json", "-o", tmp_path / "map.txt")
    tiles = lw.lay_tiles(3, size=(7, 2))
    assert json.loads(result.stdout) == tiles.to_json()
    assert (tmp_path / "map.txt").read_text("utf-8") == f"{tiles}\n"


def test_a_users_segments(run, write):
    assert run("tiles", write(RING), "--size", "3x2").stdout == "┌=┐\n└=┘\n"
    result = run("tiles", write(RING), "halls", "--size", "4x2")
    assert result.exit_code == 2
    assert "make no map of 4x2" in result.stderr


def test_a_bad_segment_is_shown_at_its_place(run, write):
    result = run("tiles", write(RING.replace("exits: EW", "exits: up")))
    assert result.exit_code == 2
    assert "deck.yaml:9:" in result.stderr
    assert 'segment "bridge" has no exits' in result.stderr
