"""A second decoder of the lcz format, written from the pages in spec/ alone. Plain, not fast."""
