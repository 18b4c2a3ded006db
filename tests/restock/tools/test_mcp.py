import socket
import sqlite3
import threading

import httpx
import pytest
import uvicorn
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper

from planning.branches.busy import BUSY
from planning.branches.models import Purpose
from planning.branches.tokens import revoke_token
from planning.proposals.parties import By
from planning.proposals.services.deciding import decide
from restock.asgi import application
from restock.tools import mcp_server, proposing
from tests.kitchen import MON, Kitchen, StirFry
from tests.outside_agent import connected, next_card, token_for
from tests.servers import PATIENCE_SECONDS, Installation, wait_until

BOTH_PROTOCOLS = pytest.mark.parametrize("mode", ["auto", "legacy"])


@pytest.fixture
def kitchen(transactional_db):
    return StirFry(in_stock=20)


@pytest.fixture
def url(kitchen):
    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def agent(kitchen, url):
    with connected(url, token_for(kitchen)[1]) as agent:
        yield agent


def raise_the_price(kitchen, agent, **more):
    return agent.begin("propose_price_change", dish_id=kitchen.stir_fry.pk, price="13.50", reason="Costs rose.", **more)


def calls_waiting(count):
    wait_until(lambda: len(application._watcher._waits) == count, f"{count} waiting calls")


def statuses(kitchen):
    return list(kitchen.branch.proposals.values_list("status", flat=True))


def test_only_the_six_proposing_tools_are_not_read_only_and_a_script_is_offered_none(kitchen, url, agent):
    tools = agent.tools()
    writing = {name for name, tool in tools.items() if not tool.annotations.read_only_hint}
    assert len(writing) == 6
    assert all(name.startswith("propose_") for name in writing)
    assert "error" in agent.call("show_section", section="stock")

    with connected(url, token_for(kitchen, Purpose.SCRIPT)[1]) as script:
        assert script.tools().keys() == tools.keys() - writing - {"wait_for_decision"}
        assert script.call("list_menu")["items"][0]["margin"] == "11.60"
        assert "A script token cannot propose" in raise_the_price(kitchen, script).result()["error"]
    assert not statuses(kitchen)


def test_nothing_is_served_without_a_good_token_or_to_another_site(kitchen, url):
    secret = token_for(kitchen)[1]
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with httpx.Client(base_url=url, trust_env=False) as http:
        assert http.post("/mcp", json=ping).status_code == 401
        assert http.post("/mcp", json=ping, headers={"Authorization": f"Bearer {secret}x"}).status_code == 401
        elsewhere = {"Authorization": f"Bearer {secret}", "Origin": "https://elsewhere.example"}
        assert http.post("/mcp", json=ping, headers=elsewhere).status_code == 403
        assert http.get("/agents/bell?ticket=1:made-up").status_code == 400


def test_a_client_that_names_its_origin_is_let_in_once_that_is_listed(kitchen, url, settings):
    settings.MCP_ORIGINS = ["vscode-file://vscode-app"]
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "Editor", "version": "1"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    headers = {"Authorization": f"Bearer {token_for(kitchen)[1]}", "Accept": "application/json, text/event-stream"}
    with httpx.Client(base_url=url, headers=headers, trust_env=False) as http:
        for origin, status in (("vscode-file://vscode-app", 200), ("https://elsewhere.example", 403)):
            assert http.post("/mcp", json=body, headers={"Origin": origin}).status_code == status


def test_another_branch_and_bad_arguments_come_back_as_tool_errors(kitchen, agent):
    other = Kitchen("Uptown", owner=kitchen.owner).branch
    assert "You reach no branch" in agent.call("list_stock", branch_id=other.pk)["error"]
    assert "You reach no branch" in raise_the_price(kitchen, agent, branch_id=other.pk).result()["error"]
    assert "limit: Input should be less than or equal to 50" in agent.call("list_stock", limit=500)["error"]


@BOTH_PROTOCOLS
def test_cancelling_the_call_withdraws_the_card(kitchen, url, mode):
    with connected(url, token_for(kitchen)[1], mode) as agent:
        call = raise_the_price(kitchen, agent)
        calls_waiting(1)
        call.cancel()
        wait_until(lambda: statuses(kitchen) == ["withdrawn"], "the withdrawal")
        # The SDK's client fails if it is closed while the cancelled call's answer is still on its way.
        assert agent.call("list_proposals")["items"][0]["status"] == "withdrawn"


@pytest.fixture
def slow_costing(monkeypatch):
    """Proposals are held in their threads, and listed in `held`, until the event is set."""
    go_on, real = threading.Event(), proposing.propose
    go_on.held = []

    def slowly(**arguments):
        go_on.held.append(arguments)
        go_on.wait(PATIENCE_SECONDS)
        return real(**arguments)

    monkeypatch.setattr(proposing, "propose", slowly)
    return go_on


def test_a_call_cancelled_while_it_is_costed_leaves_no_card(kitchen, agent, slow_costing):
    call = raise_the_price(kitchen, agent)
    wait_until(lambda: slow_costing.held, "the costing")
    call.cancel()
    agent.tools()
    slow_costing.set()
    wait_until(lambda: statuses(kitchen) == ["withdrawn"], "the withdrawal")


def test_a_call_that_queues_too_long_is_told_so_while_reads_go_on(kitchen, agent, slow_costing, monkeypatch):
    monkeypatch.setattr(mcp_server, "LONGEST_QUEUE", 1)
    ahead = [raise_the_price(kitchen, agent, wait_seconds=0) for _ in range(mcp_server.COSTING_THREADS)]
    wait_until(lambda: len(slow_costing.held) == len(ahead), "the costings")
    assert agent.call("list_menu")["total"] == 1
    assert "too many calls are ahead" in raise_the_price(kitchen, agent).result()["error"]
    slow_costing.set()
    assert {call.result()["status"] for call in ahead} == {"pending"}
    assert statuses(kitchen) == ["pending"]


@BOTH_PROTOCOLS
def test_a_slow_manager_gives_pending_in_time_and_the_wait_resumes(kitchen, url, mode, monkeypatch):
    with connected(url, token_for(kitchen)[1], mode) as agent:
        with monkeypatch.context() as patch:
            patch.setattr(mcp_server, "LONGEST_WAIT", 0.3)
            pending = raise_the_price(kitchen, agent).result()
        assert (pending["status"], pending["changed"]) == ("pending", False)
        assert "wait_for_decision" in pending["advice"]

        call = agent.begin("wait_for_decision", proposal_id=pending["proposal_id"])
        calls_waiting(1)
        decide(proposal=next_card(kitchen.branch), by=By(kitchen.manager), approve=True, reason="About time.")
        assert call.result().items() >= {"status": "approved", "changed": True, "manager_reason": "About time."}.items()


def test_giving_up_on_a_call_leaves_the_card_to_its_retry(kitchen, agent):
    first, retry = raise_the_price(kitchen, agent), raise_the_price(kitchen, agent)
    calls_waiting(2)
    first.cancel()
    calls_waiting(1)
    decide(proposal=next_card(kitchen.branch), by=By(kitchen.manager), approve=False, reason="Not this month.")
    assert retry.result()["manager_reason"] == "Not this month."
    assert statuses(kitchen) == ["rejected"]


def test_revoking_the_token_ends_its_waiting_call_and_takes_the_card_away(kitchen, agent):
    call = raise_the_price(kitchen, agent)
    calls_waiting(1)
    revoke_token(actor=kitchen.owner, token=kitchen.branch.tokens.get())
    assert "revoked" in call.result(20)["error"]
    assert statuses(kitchen) == ["withdrawn"]


def test_a_proposal_that_waits_too_long_for_the_database_is_told_that_it_is_busy(kitchen, agent, monkeypatch):
    execute, refusal = CursorWrapper.execute, sqlite3.OperationalError("database is locked")
    refusal.sqlite_errorcode = sqlite3.SQLITE_BUSY

    def locked_out(cursor, sql, *arguments):
        if sql.startswith(("BEGIN", "INSERT")):
            raise OperationalError(*refusal.args) from refusal
        return execute(cursor, sql, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(CursorWrapper, "execute", locked_out)
        assert BUSY in raise_the_price(kitchen, agent).result()["error"]
        assert agent.call("list_menu")["items"]
    assert not statuses(kitchen)


def test_an_unanswered_call_lapses_even_after_the_database_was_away(kitchen, agent, monkeypatch):
    outages = [OperationalError("the server closed the connection")]
    execute = CursorWrapper.execute

    def unreliable(*arguments):
        if outages and threading.current_thread().name.startswith("watcher"):
            raise outages.pop()
        return execute(*arguments)

    monkeypatch.setattr(CursorWrapper, "execute", unreliable)
    call = raise_the_price(kitchen, agent)
    wait_until(lambda: not outages, "the outage")
    kitchen.set_clock(MON, "10:10")
    assert call.result(20).items() >= {"status": "lapsed", "changed": False}.items()


@pytest.mark.slow
def test_stopping_the_server_answers_pending_and_keeps_the_card(kitchen):
    with Installation.on_the_test_database() as installation:
        server = installation.serve()
        with connected(server.url, token_for(kitchen)[1]) as agent:
            agent.tools()
            call = raise_the_price(kitchen, agent)
            next_card(kitchen.branch)
            assert server.interrupt() == 0
            assert call.result()["status"] == "pending"
        assert "Traceback" not in server.output
    assert statuses(kitchen) == ["pending"]
