"""The official MCP client over HTTP, for tests that are not themselves asynchronous."""

from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from planning.branches.models import Purpose
from planning.branches.tokens import create_token
from tests.servers import PATIENCE_SECONDS, wait_until


def token_for(kitchen, purpose=Purpose.AGENT, name="Sous"):
    """The token and its secret."""
    return create_token(actor=kitchen.owner, name=name, purpose=purpose, branches=[kitchen.branch])


def next_card(branch):
    return wait_until(lambda: branch.proposals.filter(status="pending").first(), "a card")


@asynccontextmanager
async def mcp_client(url, secret, mode="auto"):
    options = {"timeout": PATIENCE_SECONDS, "trust_env": False, "limits": httpx2.Limits(max_connections=None)}
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, **options) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def begin(self, tool, **arguments):
        """A future of the reply, or of `{"error": words}`. Cancelling it cancels the call."""
        return self._portal.start_task_soon(self._call, tool, arguments)

    def call(self, tool, **arguments):
        return self.begin(tool, **arguments).result(PATIENCE_SECONDS)

    async def _call(self, tool, arguments):
        result = await self._client.call_tool(tool, arguments)
        return {"error": result.content[0].text} if result.is_error else result.structured_content


@contextmanager
def connected(url, secret, mode="auto"):
    """With `mode="legacy"` it speaks the protocol of 2025, which has sessions."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp_client(url, secret, mode)) as client:
        yield Agent(portal, client)
