"""The constants that shape an `economic` plan. Float tolerances stay beside the code that needs them.

The benchmark is the replay under "Buying" in docs/figures.md: avoidable cost over that of the best par rule, on eight
weeks of real sales. Each comment ends with what stands behind its value:

- [replay] It was tuned on that replay.
- [judgement] No benchmark fixed it. The replay's figures were measured with it, but no comparison with other values
  is on record.
- [speed] It trades accuracy for time, which `benchmarks/plan_speed.py` measures.

`python -m benchmarks.messy_replay` runs a like replay from this repository. One kitchen's figure moves by about 0.03
with any small change, so compare means over several seeds.

The constants that prepare the search's input are judgements too. They are in `engine.horizon`, `engine.requirements`
and `engine.pseudo_dishes`, since the validator may import nothing from this package.
"""

# Costs

# The cost of holding stock for a day, as a share of its value. [judgement]
HOLDING_COST = 0.001
# The margin of a dish with no price, as a multiple of its ingredients' cost: a food cost of 30%. [judgement]
USUAL_MARKUP = 7 / 3
# Serving a dish without its garnish loses this many times the garnish's price. A newsvendor then has it in stock
# about five days in six. [judgement]
GARNISH_MARKUP = 5
# The penalty for being short on a day when a service level forbids it, as a multiple of the sales value of the
# ingredient's demand over the horizon. It only has to outweigh every real cost. [judgement]
SERVICE_LEVEL_PENALTY = 1000

# Demand paths

# The number of paths is this over the number of ingredients. A large kitchen can do with fewer paths, because its
# ingredients' sampling errors average out. [speed]
PATH_BUDGET = 30_000
# The fewest paths. [speed]
FEWEST_PATHS = 96
# The most paths, without a service level. [replay]
MOST_PATHS = 640
# With a service level, there are enough paths for TAIL_PATHS of them to run short within it, up to a limit. [speed]
TAIL_PATHS, MOST_TAIL_PATHS = 4, 1000
# After the horizon, a path keeps this share of the amount by which it was busier or quieter than the mean. [judgement]
PATH_PERSISTENCE = 0.8
# An ingredient limits its dishes on the days when it meets less than this share of its demand. [judgement]
SCARCE_BELOW = 0.85
# The search runs again, at most MOST_REPLANS times, if the portions that cannot be made would have used this share of
# a day's food. [judgement]
WORTH_REPLANNING, MOST_REPLANS = 0.05, 2

# Supplier reliability

# Each supplier's record gets this many extra faultless deliveries, so that a short record says little. [judgement]
PRIOR_GOOD_DELIVERIES = 3
# It also gets this many deliveries' weight of the other suppliers' records, so that a supplier that has never failed
# is not taken to be certain. [judgement]
PRIOR_POOLED_DELIVERIES = 10
# When an order is enlarged to allow for a short delivery, at least this share of it is assumed to come. [judgement]
LEAST_FILL = 0.4
# A "bad" delivery is one at this quantile of the share that is missing. [judgement]
BAD_DELIVERY_QUANTILE = 0.9

# The newsvendor approximation

# The logistic distribution's scale, in standard deviations of demand. Equal variance would give 0.55, but sales are
# skewed toward busy days, so the upper tail needs more. [replay]
SCALE_PER_DEVIATION = 0.7
# The most days that one later delivery is planned to last. [speed]
LONGEST_CYCLE = 21
# The safety stocks that are tried, in units of the logistic scale. [speed]
SAFETY_STEPS = (-1.0, 0.0, 0.8, 1.6, 2.4, 3.2, 4.0, 5.0, 6.5)
# Halvings of a pack in the search for a reorder point. [speed]
BISECTIONS = 5
# The share of a rescue order's safety stock that is assumed to spoil. [judgement]
RESCUE_WASTE = 0.2

# Ranking the purchase options

# Options are compared on an order that lasts this many days. [judgement]
TYPICAL_CYCLE = 3
# A rescue line pays its delivery's fixed cost divided by n to this power, where the supplier sells n ingredients.
# At 0 each line would pay all of it, and at 1 an equal share. [replay]
FEE_SHARING = 0.65
# Of food that is bought early to reach a minimum, this number divided by its shelf life in days spoils. [judgement]
EARLY_SPOILAGE = 0.15
# What an offer cannot supply because of its `max_packs` costs this share more than the usual price. [judgement]
BEYOND_LIMIT_PREMIUM = 0.5

# Joint replenishment

# The local search moves only the slots within this many days. [speed]
SEARCHED_DAYS = 28
# The most passes that it makes over the suppliers. [speed]
MOST_SWEEPS = 30
# The most days by which one move shifts a delivery. [speed]
FURTHEST_MOVE = 2
# The share of its value that surplus padding loses, when a schedule is priced. [judgement]
SURPLUS_LOSS = 0.5
# The same, when it is charged to a firm delivery. [judgement]
FIRM_SURPLUS_LOSS = 0.25

# Candidates

# The first candidates cover these quantiles of demand. [judgement]
FIRST_QUANTILES = (0.6, 0.9, 0.99)
# Every pair of an ingredient's firm options is tried if it has no more than this many. [speed]
ALL_PAIRS_UP_TO = 6
# Each round of refinement: how many of an ingredient's best candidates are varied, and by how many standard
# deviations of a day's demand. [speed]
REFINEMENTS = ((6, (0.8,)), (4, (0.4,)), (3, (0.2,)))
# The standard deviations by which a selection is varied once a minimum or a limit binds. 0 means one pack. [judgement]
SELECTION_STEPS = (0.0, 0.3, 1.0)
# How often that is done under a budget or a storage limit, where using up what is left takes several rounds. [speed]
ROUNDS_UNDER_LIMITS = 4
# One line is enlarged by these shares of the gap to a minimum, or of the unspent budget. [judgement]
PADDING_SHARES = (0.1, 0.25, 0.5, 1.0)
# To fit a limit, the selection and each ingredient's TRIMMED_ROWS best candidates are cut to these shares. [judgement]
TRIMMED_ROWS, TRIMMED_SHARES = 3, (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9)

# Simulation and selection

# The fewest days that a candidate is simulated for, if the horizon is that long. [speed]
SIMULATED_DAYS = 12
# Candidates times paths that are simulated at once: few enough to stay in the processor's cache. [speed]
SIMULATION_BLOCK = 40_000
# The selection is proved to within MIP_GAP of its cost, or to within WIDER_MIP_GAP if that takes more than MIP_NODES
# nodes of branch and bound. [speed]
MIP_GAP, MIP_NODES, WIDER_MIP_GAP = 0.0005, 300, 0.02

# The outlook

# A later delivery is padded in steps of its minimum divided by this. [speed]
PADDING_STEPS = 8
# The share that spoils of padding that would be used on its last good day. [judgement]
LAST_DAY_SPOILAGE = 0.5

# Keeping the current plan

# One ingredient may lose this many times its even share of the tolerance. [judgement]
MOST_SHARES_OF_TOLERANCE = 20

# Par items

# The share of its value that a pack above the par level loses is PAR_EXCESS_LOSS + PAR_SPOILAGE_DAYS / its shelf
# life in days. [judgement]
PAR_EXCESS_LOSS, PAR_SPOILAGE_DAYS = 0.1, 3
# Nothing says how fast a par item is used, so a full par level is assumed to last this many days. [judgement]
DAYS_PER_PAR_LEVEL = 30
# The par items' MIP stops within this share of PAR_EXCESS_LOSS times their cost, or at this many nodes. [speed]
PAR_MIP_GAP, PAR_MIP_NODES = 0.01, 500

# The value of a count

# A count's possible results are grouped into bands with these probabilities, from least stock to most. [judgement]
COUNT_BANDS = (0.04, 0.21, 0.45, 0.3)
# A line is tried larger and smaller by these standard deviations of what the count would reveal. [judgement]
COUNT_STEPS = (0.75, 2.3)
# The few minutes that a count takes cost this share of the average price of a portion. [judgement]
COUNT_EFFORT = 0.05
# If a smaller line takes its delivery under the minimum, this share of the gap is lost on padding. [judgement]
COUNT_PADDING_LOSS = 0.2
