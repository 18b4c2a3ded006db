import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.players import naive, starter
from engine.simulator.actions import TOOLS, act
from engine.simulator.observation import observe
from engine.simulator.rules import DOCUMENTED, ORIGINAL
from engine.simulator.scenario import ScenarioError, load_scenarios
from engine.simulator.score import score
from engine.simulator.state import restore, save
from engine.simulator.turns import end_turn, new_game
from engine.simulator.world import DISHES, INGREDIENTS, SUPPLIERS
from tests.engine.simulator.games import SCENARIOS, play, start

CREAM = {"supplier": "Canal Dairy Co.", "ingredient": "Cream"}


@pytest.mark.parametrize(("player", "total"), [(naive, -15814.23), (starter, -19452.70)])
def test_the_baseline_players_score_what_they_did_on_the_original_server(player, total):
    assert score(play(start(ORIGINAL, seed=42), player.strategy))["total_score"] == total


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_game_that_is_saved_and_restored_goes_on_exactly_as_it_would_have(scenario):
    whole = play(start(DOCUMENTED, scenario), naive.strategy)
    halted = restore(save(play(start(DOCUMENTED, scenario), naive.strategy, days=12)))
    assert save(play(halted, naive.strategy)) == save(whole)


@pytest.mark.parametrize(
    ("tool", "args", "cause"),
    [
        ("fire_chef", {}, "Unknown tool"),
        ("place_order", CREAM, "quantity_kg is missing"),
        ("place_order", CREAM | {"quantity_kg": 4.9}, "at least 5 kg"),
        ("place_order", CREAM | {"quantity_kg": 4000}, "is left"),
        ("place_order", CREAM | {"ingredient": "Salmon", "quantity_kg": 5}, "Unknown ingredient"),
        ("place_order", CREAM | {"quantity_kg": float("nan")}, "must be a number"),
        ("set_menu", {"dishes": ["Grilled Salmon"] * 5}, "5 different"),
        ("set_price", {"dish": "grilled salmon", "price": 24}, "Unknown dish"),
        ("set_staff_level", {"level": 7.5}, "whole number"),
        ("set_marketing_spend", {"amount": 501}, "0 to 500"),
    ],
)
def test_a_bad_action_is_rejected_with_its_reason_and_changes_nothing(tool, args, cause):
    game = start(DOCUMENTED)
    before = save(game)
    assert cause in act(game, tool, args)
    assert save(game) == before


def test_orders_of_one_turn_share_its_cash():
    game = start(DOCUMENTED)
    assert [act(game, "place_order", CREAM | {"quantity_kg": 2000}) is None for _ in range(2)] == [True, False]


names = st.sampled_from([*DISHES, *INGREDIENTS, *SUPPLIERS])
values = st.one_of(
    names, st.lists(names), st.floats(), st.integers(), st.integers(0, 30), st.text(max_size=3), st.none()
)
arguments = st.fixed_dictionaries(
    dict.fromkeys(
        ("supplier", "ingredient", "quantity_kg", "dishes", "dish", "price", "level", "amount", "text"), values
    )
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(list(TOOLS)), arguments), max_size=12))
def test_no_action_can_break_a_game(actions):
    game = start(DOCUMENTED)
    for tool, args in actions:
        act(game, tool, args)
    end_turn(game)
    assert observe(restore(save(game))) == observe(game)


HEAD = 'display_name = "Mine"\ndescription = ""\ndifficulty = "easy"\n'


def test_a_scenario_of_ones_own_is_played(tmp_path):
    (tmp_path / "mine.toml").write_text(
        HEAD + "[[events]]\nday = 2\nrent = 2\nclose_tables = { 2 = 9, 4 = 9, 6 = 9, 8 = 9 }"
    )
    game = play(new_game(load_scenarios(tmp_path)["mine"], 1, DOCUMENTED), days=2)
    assert (game.costs["fixed"], game.history[-1].covers) == (600, 0)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mine", "display_name = ", "mine.toml: Invalid value"),
        ("mine", 'display_name = "Mine"', "description: Field required"),
        ("mine", HEAD + "[[events]]\nday = 31", r"events\[0\].day"),
        ("mine", HEAD + "[[events]]\nday = 3\nlast_day = 2", "last_day is before day"),
        ("mine", HEAD + "[[events]]\nday = 3\nprices = { Truffle = 2 }", "“Truffle” is not one of"),
        ("mine", HEAD + "[[events]]\nday = 3\nconditions = { arrivals = nan }", "conditions.arrivals"),
        ("mine", HEAD + "[[events]]\nday = 3\nconditions = { luck = 1 }", "conditions.luck"),
        ("baseline", HEAD, "built-in scenario has that name"),
    ],
)
def test_a_bad_scenario_file_is_named_with_its_fault(tmp_path, name, text, cause):
    (tmp_path / f"{name}.toml").write_text(text)
    with pytest.raises(ScenarioError, match=cause):
        load_scenarios(tmp_path)
