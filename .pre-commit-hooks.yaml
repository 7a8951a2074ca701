- id: wikic-lint
  name: wikic lint
  description: Check the wiki's links, index, frontmatter, sources and citations.
  entry: wikic lint
  language: python
  pass_filenames: false
  always_run: true
