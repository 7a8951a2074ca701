"""An agent that calls the MCP server through the SDK's own client."""

from contextlib import contextmanager

import mcp
from anyio.from_thread import start_blocking_portal
from mcp.types import Implementation

from support.tools import command, environment
from wikic.mcp.server import make_server
from wikic.mcp.settings import Settings

READERS = {
    f"kb_{name}" for name in "orient search context ask read_file read_section list_dir grep_search lint wait".split()
}
WRITERS = {f"kb_{name}" for name in "remember forget write_file update_index ingest ingest_text submit".split()}
WRITERS |= {f"kb_{name}" for name in "save_answer move merge lint_fix propose_tags".split()}


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def start(self, name, **arguments):
        reason = {"reason": "a test"} if f"kb_{name}" in WRITERS else {}
        return self.portal.start_task_soon(self.client.call_tool, f"kb_{name}", reason | arguments)

    def __call__(self, name, fails=False, **arguments):
        result = self.start(name, **arguments).result(120)
        [text] = (part.text for part in result.content)
        assert bool(result.is_error) == fails, text
        assert len(text) <= 8000 or name == "next_tasks"
        return text


@contextmanager
def connected(server):
    client = mcp.Client(server, client_info=Implementation(name="test-agent", version="1"))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


def spawned(*flags):
    program, *arguments = command("mcp", *flags)
    return connected(mcp.StdioServerParameters(command=program, args=arguments, env=environment()))


def served(wiki, **settings):
    if not wiki.path.exists():
        wiki.init(git=False)
    return connected(make_server(wiki, Settings(folders=(wiki.path.parent / "notes",), **settings)))
