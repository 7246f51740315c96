"""The views into the network as it learns."""
