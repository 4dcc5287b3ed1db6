"""One pass that counts the rows of `collocations`."""
