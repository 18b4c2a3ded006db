"""Why a claim was made. Its reason is stored in English, and ends with one of these unless the goods were returned."""

from django.utils.translation import gettext_noop

NOT_DELIVERED = gettext_noop("billed, but refused or not delivered")
OVERPRICED = gettext_noop("above the agreed price")
NOT_DELIVERED_AND_OVERPRICED = gettext_noop("billed, but refused or not delivered, and above the agreed price")
FEE_TOO_HIGH = gettext_noop("above the agreed fee")
NOT_AGREED = gettext_noop("not agreed")

CAUSES = (NOT_DELIVERED, OVERPRICED, NOT_DELIVERED_AND_OVERPRICED, FEE_TOO_HIGH, NOT_AGREED)
