"""What an agent keeps between conversations, and the guarded file access that it works through."""
