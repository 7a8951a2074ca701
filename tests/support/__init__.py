"""What tests and benchmarks share: a mock model, a web server, and a way to run the command."""
