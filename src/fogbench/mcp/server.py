"""The two tools, on the official SDK."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated

from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from fogbench.core.errors import FogbenchError
from fogbench.mcp.episodes import TRIES_AGAIN, ClientEpisodes, Situation
from fogbench.version import VERSION


def make_server(episodes: ClientEpisodes) -> MCPServer:
    """The tools are `async` so that they run one at a time, in the thread that serves."""
    spec = episodes.settings.spec
    server = MCPServer(
        f"fogbench {spec.name}",
        instructions=(
            f"{spec.about} Call start_episode for the rules and the first observation, and then "
            "act until the episode is over. Every episode that you start counts, and one that you "
            f"leave unfinished is a loss. You may try again {TRIES_AGAIN} times after an illegal "
            "action."
        ),
        version=VERSION,
        log_level="WARNING",
    )

    @server.tool()
    async def start_episode() -> Annotated[CallToolResult, Situation]:
        """Starts the next episode, and gives its rules. An episode still under way is lost."""
        return _result(episodes.start)

    @server.tool()
    async def act(
        action: Annotated[str, Field(description="One action, spelled as it is listed.")],
        reasoning: Annotated[str, Field(description="Why. It is kept for the replay.")] = "",
    ) -> Annotated[CallToolResult, Situation]:
        """Takes one action in the episode under way, and gives what you observe next."""
        return _result(lambda: episodes.act(action, reasoning))

    return server


def in_words(now: Situation) -> str:
    parts = [now.remark]
    if now.rules is not None:
        parts += [f"Episode {now.episode} begins.", now.rules]
    elif not now.refused:
        parts.append(f"Reward: {now.reward:g}. In all: {now.total_reward:g}.")
    parts.append(now.observation)
    if now.done:
        parts.append(
            f"Episode {now.episode} is over, with the outcome {now.outcome} and a total reward of "
            f"{now.total_reward:g}. Episodes left to start: {now.episodes_left:,}."
        )
    elif now.actions:
        parts.append(f"Actions: {', '.join(now.actions)}")
    return "\n\n".join(filter(None, parts))


def _result(call: Callable[[], Situation]) -> CallToolResult:
    try:
        now = call()
    except FogbenchError as error:
        return CallToolResult(content=[TextContent(text=str(error))], is_error=True)
    content = TextContent(text=in_words(now))
    return CallToolResult(content=[content], structured_content=asdict(now), is_error=now.refused)
