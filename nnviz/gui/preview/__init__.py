"""Shows what was understood of a user's files, and lets them change it."""
