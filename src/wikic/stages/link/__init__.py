"""Link: records become pages, with links in both directions."""
