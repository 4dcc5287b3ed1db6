"""A third pass that observes each candidate: the rows of `mwe_features` and `ngram_contexts`."""
