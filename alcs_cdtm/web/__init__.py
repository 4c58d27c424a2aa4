"""The labelling page: a view of a `FileSession`, served on loopback. It exports nothing."""
