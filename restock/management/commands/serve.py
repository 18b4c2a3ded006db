from typing import Any

from django.conf import settings
from django.db import connection

from planning.branches.models import Branch
from restock.database import migrate
from restock.management.serving import ServingCommand
from restock.web.setup import setup_link


class Command(ServingCommand):
    help = "Run ReStock for your own restaurant. The first start prints a link to set it up."

    def prepare(self, options: dict[str, Any]) -> list[str]:
        migrate()
        lines = [f"ReStock is running at {settings.BASE_URL}/"]
        if connection.vendor == "sqlite":
            lines.append(f"Its data is in {settings.DATA_DIR}")
        if settings.REDIS_URL:
            lines.append("REDIS_URL is set, so plans are made by `restock worker`. Start one beside this.")
        if not Branch.objects.exists():
            lines += ["", "Set up your restaurant here. The link works once, and makes you the owner:", setup_link()]
        return lines
