"""Analysis and finishing: the two steps that every method shares."""
