"""The constants of the prep list."""

PATHS = 200
SEED = 1
# The share of its cost that a unit loses by being left over for later: it takes room, and ages what is made after it.
CARRYING = 0.005
# Real sales have more surprises than the forecast's paths, and a prep has no second delivery to fall back on. So each
# path's distance from the mean is multiplied by a lognormal factor, whose logarithm has this standard deviation.
SURPRISE = 0.5
# However cheap a prep is, no batch is made against a smaller chance of running out than this one's complement.
SAFEST = 0.98
# A day that is called busy is exceeded one time in ten.
BUSY = 0.9
# Where a price or a cost is unknown, or the prep is a garnish, a unit that is lacking costs this many that are wasted.
USUAL_MARGIN = 3.0
# A tolerance in steps. In floats, 0.1 + 0.2 is slightly over 0.3, and would round up to an extra batch.
ROUNDING = 1e-5
