"""Builds the second stage: the delivery schedule, the ordering rule, and the simulation that prices firm lines."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from engine.arrays import Floats
from engine.procurement.economic.demand_scenarios import DishDemand, IngredientDemand
from engine.procurement.economic.inventory import Inventory
from engine.procurement.economic.joint_replenishment import JointReplenishment
from engine.procurement.economic.newsvendor import Newsvendor
from engine.procurement.economic.option_ranking import OptionRanking
from engine.procurement.economic.purchase_options import PurchaseOptions
from engine.procurement.economic.recourse import Recourse
from engine.procurement.economic.simulation import Simulation
from engine.procurement.economic.supplier_reliability import SupplierReliability
from engine.procurement.problem import Problem


@dataclass(frozen=True)
class TwoStageModel:
    demand: IngredientDemand
    ranking: OptionRanking
    recourse: Recourse
    simulation: Simulation

    @classmethod
    def of(cls, purchasing: PurchaseOptions, demand: IngredientDemand, reliability: SupplierReliability | None) -> Self:
        newsvendor = Newsvendor(demand, purchasing.usual_price)
        ranking = OptionRanking.of(purchasing, newsvendor)
        replenishment = JointReplenishment(ranking, newsvendor, demand)
        recourse = Recourse.of(replenishment.best(), replenishment, ranking, newsvendor)
        return cls(demand, ranking, recourse, Simulation(purchasing, demand, recourse, reliability))

    @classmethod
    def servable(cls, problem: Problem) -> Self:
        """The model for all the demand that some order could still serve."""
        demand = problem.once(servable_demand)
        return cls.of(problem.once(PurchaseOptions.of), demand.ingredients, demand.reliability)


class ServableDemand(NamedTuple):
    dishes: DishDemand
    ingredients: IngredientDemand
    supplied: Floats
    reliability: SupplierReliability | None


def servable_demand(problem: Problem) -> ServableDemand:
    purchasing = problem.once(PurchaseOptions.of)
    dishes = DishDemand.of(problem, Inventory.of(problem, purchasing))
    reliability = SupplierReliability.of(problem, purchasing, dishes.portions.shape[2])
    return ServableDemand(dishes, *dishes.servable(purchasing), reliability)
