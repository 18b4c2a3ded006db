"""Each documented rule, beside what the original server did."""

import pytest

from agents.players import naive
from engine.simulator.actions import act
from engine.simulator.arrivals import draw_parties
from engine.simulator.observation import observe
from engine.simulator.rules import RULES
from engine.simulator.score import score
from engine.simulator.world import DISHES
from tests.engine.simulator.games import both, fill, play, start, turn

FIVE = list(DISHES)[:5]


def crowd(rules, arrange):
    """Parties over many draws of one day, with the arrangement over without it."""
    plain, arranged = (fill(start(rules, events=[{"day": 1, "conditions": {"arrivals": 10}}])) for _ in range(2))
    arrange(arranged)
    with_it, without = (sum(len(draw_parties(game)) for _ in range(100)) for game in (arranged, plain))
    return with_it / without


def about(*ratios):
    return pytest.approx(ratios, abs=0.03)


def test_a_dish_that_runs_out_is_named_with_its_hour():
    def story(rules):
        summary = turn(fill(start(rules), Salmon=0.3))["service_summary"]
        return summary["dishes_unavailable_at"], summary["substitution_count"] > 0

    original, (ran_out, substituted) = both(story)
    assert original == ({}, False)
    assert (list(ran_out), substituted) == (["Grilled Salmon"], True)
    assert "11:00" <= ran_out["Grilled Salmon"] <= "13:00"


def test_alerts_arrive_on_the_day_of_their_events():
    def story(rules):
        seen = observe(play(start(rules, "inflation"), days=4))
        return any("Mozzarella" in alert for alert in seen["alerts"]), seen["supplier_catalog"][1]["ingredients"][
            "Mozzarella"
        ]

    assert both(story) == ((False, 9.5), (True, 12.35))


def test_too_few_staff_slow_the_kitchen_and_cause_walkouts():
    def walkouts(rules, level):
        game = fill(start(rules))
        game.day = 4
        summary = turn(game, set_staff_level={"level": level})["service_summary"]
        return game.totals.walkouts, bool(summary["kitchen_bottleneck_hours"])

    (few, enough), (too_few, plenty) = both(lambda rules: (walkouts(rules, 3), walkouts(rules, 12)))
    assert few == enough == plenty == (0, False)
    assert too_few[0] > 5
    assert too_few[1]


def test_reputation_moves_demand():
    assert both(lambda rules: crowd(rules, lambda game: setattr(game, "reputation", 2.4))) == about(1, 0.7)


def test_an_outage_can_fail_a_delivery():
    def story(rules):
        outage = {"day": 1, "suppliers": {"Canal Dairy Co.": "outage"}, "conditions": {"outage_recovery_chance": 0}}
        game = start(rules, events=[outage])
        for _ in range(14):
            act(game, "place_order", {"supplier": "Canal Dairy Co.", "ingredient": "Cream", "quantity_kg": 10})
        return min(record["delivered_kg"] for record in observe(play(game, days=2))["delivery_history"])

    least_ever, failed = both(story)
    assert (least_ever >= 5, failed) == (True, 0)


def test_a_narrow_menu_loses_guests():
    assert both(lambda rules: crowd(rules, lambda game: setattr(game, "menu", FIVE))) == about(1, 0.85)


def test_a_dish_with_no_stock_does_not_widen_the_menu():
    assert both(lambda rules: crowd(rules, lambda game: fill(game, Salmon=0, Chicken=0))) == about(1, 0.85)


def test_a_cheap_dish_with_no_stock_does_not_lower_the_price_level():
    def story(rules):
        def dear_but_for(decoys):
            def arrange(game):
                fill(game, Salmon=0, Chicken=0)
                game.prices = {
                    name: dish.base_price * (1.2 if game.can_make(name) else decoys) for name, dish in DISHES.items()
                }

            return crowd(rules, arrange)

        return dear_but_for(0.8) / dear_but_for(1.2)

    assert both(story) == about(0.975 / 0.9, 1)


def test_discounts_attract():
    def discount(game):
        game.prices = {name: dish.base_price * 0.8 for name, dish in DISHES.items()}

    assert both(lambda rules: crowd(rules, discount)) == about(1, 1.1)


def test_stock_ages_a_day_a_day():
    assert both(lambda rules: turn(fill(start(rules)))["inventory"][0]["shelf_life_days"]) == (8, 9)


def test_waste_is_paid_for_once():
    def story(rules):
        game = fill(start(rules))
        game.stock["Salmon"][0].days_left = 0
        seen = turn(game)
        return round(15000 + seen["yesterday_revenue"] - 1260 - seen["cash"]), game.totals.wasted

    assert both(story) == ((500, 500), (0, 500))


def test_notes_persist():
    def story(rules):
        game = start(rules)
        return turn(game, save_notes={"text": "x" * 5000})["notes"] == "x" * 4000, bool(turn(game)["notes"])

    assert both(story) == ((True, False), (True, True))


def test_delivery_history_covers_fourteen_days():
    original, documented = both(lambda rules: observe(play(start(rules), naive.strategy, days=24))["delivery_history"])
    assert len(original) == 14 < len(documented)
    assert min(record["delivery_day"] for record in documented) in (11, 12)
    assert all(record["order_day"] < record["delivery_day"] for record in documented)


def test_the_renovation_happens_once_and_then_ends():
    def story(rules):
        return [sum(play(start(rules, "renovation"), naive.strategy, days).tables.values()) for days in (1, 11, 13)]

    assert both(story) == ([8, 8, 22], [15, 15, 22])


def test_the_exact_price_bounds_are_accepted():
    def story(rules):
        game = start(rules)
        return [
            act(game, "set_price", {"dish": "Grilled Salmon", "price": price}) is None for price in (19.2, 28.8, 28.81)
        ]

    assert both(story) == ([False, False, False], [True, True, False])


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
@pytest.mark.parametrize("seed", [1, 42])
def test_doing_nothing_goes_bankrupt_and_the_naive_rule_survives_at_a_loss(rules, seed):
    idle, simple = play(start(rules, seed=seed)), play(start(rules, seed=seed), naive.strategy)
    assert (idle.status, score(idle)["total_score"]) == ("bankrupt", -100_000)
    assert 15 <= len(idle.history) <= 18
    assert (simple.status, score(simple)["net_profit"] < -3000) == ("completed", True)
