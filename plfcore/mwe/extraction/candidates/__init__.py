"""Two passes that find the frequent lemma sets and how each is written: the rows of `mwe_candidates`."""
