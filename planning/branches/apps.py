from django.apps import AppConfig
from django.db.models.signals import post_migrate


class BranchesConfig(AppConfig):
    name = "planning.branches"

    def ready(self) -> None:
        from planning.branches.append_only import protect_tables

        post_migrate.connect(protect_tables, sender=self)
