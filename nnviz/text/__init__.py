"""Numbers, labels and explanations in words, for the window and the terminal alike."""
