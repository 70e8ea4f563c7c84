"""The leaf margin as a sequence of teeth and pits (Cerutti and others, 2014)."""
