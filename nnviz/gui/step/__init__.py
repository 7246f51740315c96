"""The Step tab: one mini-batch, an operation at a time."""
