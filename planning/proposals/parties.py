"""Who is acting."""

from dataclasses import dataclass

from planning.branches.models import User


@dataclass(frozen=True)
class By:
    """`By(user)` acts by hand. `By(user, agent="Name", token_id=3)` is an agent, whose rights are at most the user's.

    An agent inside the user's own page has a name and no token.
    """

    user: User
    agent: str = ""
    token_id: int | None = None

    def __post_init__(self) -> None:
        if self.token_id is not None and not self.agent:
            raise ValueError("a token belongs to an agent, which has a name")

    def scoped(self, key: str) -> str:
        """Two proposers may happen on the same idempotency key."""
        return f"{self.user.pk}/{self.token_id or ('page' if self.agent else 'hand')}/{key}"
