"""From a user's own data and weights to a lesson."""
