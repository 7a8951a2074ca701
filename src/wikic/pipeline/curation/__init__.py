"""The commands that change a wiki by decision: rm, mv, merge, archive and compare."""
