"""A template to copy and improve: `restock restbench play my_player.py` plays the copy."""

from agents.players.moves import Action, Observation, action, cheapest_suppliers, on_order

RESERVE = 2000
LOW_KG = 3
LOT_KG = 5


def strategy(observation: Observation, day: int) -> list[Action]:
    actions = [action("set_staff_level", level=6)] if day == 1 else []
    stock = {held["ingredient"]: held["total_kg"] for held in observation["inventory"]}
    budget = observation["cash"] - RESERVE
    for name, supplier in cheapest_suppliers(observation).items():
        price, least = supplier["ingredients"][name], supplier["min_order_kg"]
        if stock[name] + on_order(observation, name) < LOW_KG and budget > price * least:
            kg = max(LOT_KG, least)
            budget -= kg * price
            actions.append(action("place_order", supplier=supplier["name"], ingredient=name, quantity_kg=kg))
    return actions
