"""The tools of outside agents: one registry, served over MCP, WebMCP and the console. docs/tools.md is the manual."""
