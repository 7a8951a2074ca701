"""Text: frontmatter, blocks, sentences, names, links and merging. Nothing here knows about a wiki on disk."""
