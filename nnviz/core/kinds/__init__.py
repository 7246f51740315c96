"""The kinds of operation. Each can compute its result, write it, and account for any one cell."""
