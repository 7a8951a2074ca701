"""The methods of `Wiki`. Each imports what it needs when it is called, so that start-up stays quick."""
