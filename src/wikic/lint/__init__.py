"""Health checks on a wiki."""
