"""The base model and the constrained numbers that every contract is made of."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

# Far above any kitchen, and low enough that a float kernel never overflows.
LARGEST = 10**9

Id = Annotated[str, Field(min_length=1, max_length=200)]
Amount = Annotated[Decimal, Field(ge=0, le=LARGEST)]
PositiveAmount = Annotated[Decimal, Field(gt=0, le=LARGEST)]
Share = Annotated[Decimal, Field(ge=0, le=1)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Named(Frozen):
    id: Id
    name: str = ""

    @property
    def label(self) -> str:
        """What a message calls it."""
        return self.name or self.id
