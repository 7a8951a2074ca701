"""The wiki as a web site. The viewer serves the same files that `export html` writes."""
