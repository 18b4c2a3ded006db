"""The tools in the page: WebMCP and the console."""
