from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.projection import Source, Supply, project, shortage

quantities = st.integers(0, 90).map(lambda tenths: Decimal(tenths) / 10)
supplies = st.builds(
    lambda first, life, source, quantity: Supply(first + life, source, first, quantity),
    st.integers(0, 4),
    st.integers(0, 5),
    st.sampled_from(Source),
    quantities,
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(supplies, max_size=5), st.lists(quantities, min_size=5, max_size=5))
def test_everything_is_served_thrown_out_or_left_and_both_projections_agree(lots, need):
    days = project(lots, need)
    served = sum(need) - sum(day.short for day in days)
    assert sum(lot.quantity for lot in lots) == served + sum(day.expired for day in days) + sum(days[-1].left)
    assert shortage(lots, need) == [day.short for day in days]


def test_a_short_dated_delivery_is_used_before_older_stock_that_keeps():
    lots = [Supply(9, Source.ON_HAND, 0, Decimal(5)), Supply(1, Source.COMMITTED, 0, Decimal(4))]
    assert project(lots, [Decimal(3)])[0].left == (5, 1, 0)
