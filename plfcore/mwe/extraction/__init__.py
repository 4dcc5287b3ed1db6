"""The passes that match a grammar over a corpus, each in a folder, and the encodings and searches that they share."""
