from django.core.cache import caches

from engine.real_use import empirical_bayes
from planning.plans import archive, models, sales_check


def forget_everything():
    """As if the process had just started."""
    for kept in (archive.WHOLE, archive.WITHOUT_SALES, models.RESULTS, caches["derived"]):
        kept.clear()
    for remembering in (sales_check._projected, empirical_bayes._learn):
        remembering.cache_clear()
