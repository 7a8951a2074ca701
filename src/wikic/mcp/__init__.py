"""The MCP server. Its tools call `Wiki` and put the results into words."""
