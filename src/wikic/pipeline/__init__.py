"""The driver: runs the stages, gets their requests answered, and commits the result."""
