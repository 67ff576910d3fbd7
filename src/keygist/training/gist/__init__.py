"""Training Gist: counts, a shortlist, a span network, topics, neighbours and two rankers."""
