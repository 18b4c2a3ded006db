"""schemathesis against both APIs, each on a server of its own: whatever is sent, the answer is never a 5xx.

Real ids are mixed into the requests, or nearly all of them would stop at a 404.
"""

import json
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import httpx
import pytest

from engine.simulator.actions import TOOLS
from planning.branches.models import Purpose
from tests.kitchen import MON, StirFry
from tests.outside_agent import token_for
from tests.servers import Installation

pytest_plugins = ["tests.conftest"]

EXAMPLES, SEED = 40, 1
LONGEST_SECONDS = 600


def fuzz(description, directory, known, *options):
    """`known` gives a parameter the values that it has in most requests."""
    lists = [f"dictionaries.list{n}.values = {json.dumps(values)}" for n, values in enumerate(known.values())]
    uses = [f'parameters."{name}" = {{ dictionary = "list{n}", probability = 0.9 }}' for n, name in enumerate(known)]
    (directory / "schemathesis.toml").write_text("\n".join(lists + uses))
    command = [Path(sys.executable).with_name("schemathesis"), "run", description, *options]
    command += ["--checks=not_a_server_error", "--phases=examples,coverage,fuzzing", "--generation-database=none"]
    subprocess.run(
        [*command, f"--max-examples={EXAMPLES}", f"--seed={SEED}"], cwd=directory, check=True, timeout=LONGEST_SECONDS
    )


@pytest.mark.django_db(transaction=True)
def test_a_till_cannot_break_the_json_api(tmp_path):
    kitchen = StirFry()
    kitchen.dish("0", {kitchen.veg: 1})  # the name that a fuzzer tries first
    version, (_, secret) = kitchen.plan(), token_for(kitchen, Purpose.TILL)
    known = {
        "path.branch_id": [kitchen.branch.pk],
        "path.number": [version.number],
        "body.day": [str(MON - timedelta(days=1))],
        "body.lines[*].at": [f"{MON}T09:00:00+08:00", f"{MON - timedelta(days=1)}T19:00:00Z"],
        "body.lines[*].item": [kitchen.stir_fry.name, "Tea"],
    }
    with Installation.on_the_test_database() as installation:
        description, token = f"{installation.serve().url}/api/v1/openapi.json", f"Authorization: Bearer {secret}"
        fuzz(description, tmp_path, known, "--header", token)
    assert kitchen.branch.extracts.exists(), "no request got as far as recording a sale"


def test_a_player_cannot_break_restbench(tmp_path):
    with Installation(tmp_path / "data") as installation:
        url = installation.start("restbench", "serve", "--port", "0").expect(r"(?s)(http://127\.0\.0\.1:\d+).*Ctrl-C")[
            1
        ]
        with httpx.Client(base_url=url, trust_env=False, timeout=LONGEST_SECONDS) as player:
            game = player.post("/games", json={"team_name": "Fuzz"}).json()["game_id"]
            known = {"path.game_id": [game], "body.team_name": ["Red", "Blue"], "body.tool": list(TOOLS)}
            fuzz(f"{url}/openapi.json", tmp_path, known, "--exclude-method=DELETE")
            assert player.get(f"/games/{game}/status").json()["day"] > 1, "no request reached the game"
            fuzz(f"{url}/openapi.json", tmp_path, known, "--include-method=DELETE")
