"""The economic search from end to end."""


from engine.procurement.economic.cover import Cover
from engine.procurement.economic.firm import FirmSearch
from engine.procurement.economic.larder import Larder
from engine.procurement.economic.market import Market
from engine.procurement.economic.menu import Menu
from engine.procurement.economic.outlook import Outlook
from engine.procurement.economic.recourse import Recourse
from engine.procurement.economic.schedule import Scheduler
from engine.procurement.economic.simulation import Simulation
from engine.procurement.economic.sources import Sources
from engine.procurement.problem import Problem, Search
from engine.procurement.solver import Status

PATHS = 256


def search(problem: Problem) -> Search:
    if problem.out_of_time:
        return Search(Status.STOPPED)
    market = Market.of(problem)
    if not len(market.options.item):
        return Search(Status.COMPLETE, market.fixed, 0.0)
    larder = Larder.of(problem, market)
    menu = Menu.of(problem, larder, PATHS)
    demand = menu.demand()
    cover = Cover(demand, market.value)
    sources = Sources.of(market, cover)
    scheduler = Scheduler(sources, cover, demand)
    recourse = Recourse.of(scheduler.best()[0], scheduler, sources, cover)
    firm = FirmSearch(Simulation(market, demand, recourse), problem.deadline)
    choice = firm.best()
    if not len(choice.rows):
        return Search(choice.status)
    packs = Outlook(sources, demand, recourse, market.packs_of(())).after(firm.candidates.plan(choice.rows))
    return Search(choice.status, market.orders_of(packs), choice.gap)
