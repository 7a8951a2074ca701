"""The stages of the compiler. Each is a pure function from a Workspace to changes and diagnostics."""
