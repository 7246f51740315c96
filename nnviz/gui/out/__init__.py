"""What leaves the window: figures, matrices and curves."""
