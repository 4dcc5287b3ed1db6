"""The peers. Each runs as a process of its own, and does its work with no code of plfcore's."""
