from uuid import uuid4

from django.db import models


class StoredGame(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    team_name = models.CharField(max_length=30, db_index=True)
    scenario = models.CharField(max_length=40)
    seed = models.PositiveBigIntegerField()
    rules = models.CharField(max_length=20)
    day = models.PositiveSmallIntegerField()
    status = models.CharField(max_length=12)
    # It holds the rules and the scenario too, so a game ends as it began whatever the server is restarted with.
    state = models.TextField()
    # A deleted game still counts toward its team's games an hour.
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField()
    played_at = models.DateTimeField()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.team_name}: {self.scenario}, seed {self.seed}"


class Result(models.Model):
    """A team's latest fetched score for one scenario and seed."""

    rules = models.CharField(max_length=20)
    team_name = models.CharField(max_length=30)
    scenario = models.CharField(max_length=40)
    seed = models.PositiveBigIntegerField()
    score = models.FloatField()
    days_survived = models.PositiveSmallIntegerField()
    game = models.ForeignKey(StoredGame, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["-score", "id"]
        constraints = [models.UniqueConstraint(fields=["rules", "team_name", "scenario", "seed"], name="one_result")]

    def __str__(self) -> str:
        return f"{self.team_name}: {self.score}"
