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
    assert (tmp_path / "map.txt").read_text("utf-8").startswith(f"{tiles}\n\nlootwright tile map ")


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


SEASONS = """
inputs: {wet: false, span: 1}
tables:
  segments:
    entries:
      - {item: E}
      - {item: W}
      - {item: road, when: not wet, data: {exits: EW}}
      - {item: ford, when: wet, weight: 1 / span, data: {exits: EW}}
"""


def test_inputs_choose_the_segments(run, write):
    def middle(*words):
        return json.loads(run("tiles", write(SEASONS), "--size", "3x1", "--json", *words).stdout)["rows"][0][1]["item"]

    assert (middle(), middle("--set", "wet=true")) == ("road", "ford")
    assert "need a deck" in run("tiles", "--set", "wet=true").stderr


def test_a_weight_with_no_value_is_shown_at_its_place(run, write):
    by_zero = run("tiles", write(SEASONS), "--set", "wet=true", "--set", "span=0")
    by_state = run("tiles", write(SEASONS.replace("1 / span", "left, stock: 2")))
    for result in (by_zero, by_state):
        assert result.exit_code == 2
        assert "deck.yaml:9:" in result.stderr
    assert 'reads "left"' in by_state.stderr
