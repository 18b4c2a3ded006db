"""What a tool is, and who calls it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Self, get_type_hints

from pydantic import BaseModel, Field
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import DecimalSchema

from engine.values import Frozen, Whole
from planning.branches.access import branches_of
from planning.branches.errors import RefusedError
from planning.branches.models import Branch, Token, User
from planning.branches.tokens import branches_in_reach
from planning.proposals.parties import By

IN_THE_PAGE = "The browser's agent"
BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


Number = Annotated[Whole, Field(ge=1, le=2**31 - 1)]
Search = Annotated[str, Field(max_length=150, pattern=r"^[^\x00-\x1f]*$", description="Part of a name.")]


@dataclass(frozen=True)
class Caller:
    """An agent that works for `user`: with a token, or without one in the page that shows `branch_on_screen`."""

    user: User
    token: Token | None = None
    branch_on_screen: Branch | None = None

    @property
    def by(self) -> By:
        """Always an agent, so no service lets it decide, whoever is signed in."""
        return By(self.user, self.token.name, self.token.pk) if self.token else By(self.user, IN_THE_PAGE)

    @cached_property
    def branches(self) -> list[Branch]:
        return list(branches_in_reach(self.token) if self.token else branches_of(self.user))

    def branch(self, arguments: "AtBranch") -> Branch:
        """One that is out of reach is refused in the same words as one that does not exist."""
        wanted = arguments.branch_id or (self.branch_on_screen and self.branch_on_screen.pk)
        found = [branch for branch in self.branches if wanted in (None, branch.pk)]
        if len(found) == 1:
            return found[0]
        choices = ", ".join(f"{branch.pk} ({branch})" for branch in self.branches) or "none"
        problem = f"You reach no branch {wanted}" if wanted else "Give a branch_id"
        raise RefusedError(f"{problem}. Your branches: {choices}.")


Run = Callable[[Caller, Any], BaseModel]


class AtBranch(Frozen):
    branch_id: Number | None = Field(None, description="From list_branches. Not needed if you reach only one.")


class Effect(StrEnum):
    READS = "reads"
    PROPOSES = "proposes"
    WAITS = "waits"
    SHOWS = "shows"
    """It moves the page, so it exists only in a page."""


class PlainSchema(GenerateJsonSchema):
    """Every word of a schema is read by a model in every conversation, so it is kept short and standard."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        """A bound that follows a validator comes out under pydantic's own name, which strict clients refuse."""
        found = super().generate_inner(schema)
        bounds = {keyword: found.pop(name) for name, keyword in BOUNDS.items() if name in found}
        return found | bounds if found.get("type") == "integer" else found

    def decimal_schema(self, schema: DecimalSchema) -> JsonSchemaValue:
        number, _ = super().decimal_schema(schema)["anyOf"]
        return {**number, "type": ["number", "string"]}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    effect: Effect
    arguments: type[BaseModel]
    run: Run

    @classmethod
    def of(cls, function: Run, effect: Effect = Effect.READS) -> Self:
        """The function's name, its docstring and the type of its `asked` are what agents are told."""
        description = " ".join(str(inspect.getdoc(function)).split())
        return cls(function.__name__, description, effect, get_type_hints(function)["asked"], function)

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def read_only(self) -> bool:
        return self.effect is not Effect.PROPOSES

    @cached_property
    def schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema(schema_generator=PlainSchema)
