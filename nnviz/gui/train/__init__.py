"""The Train tab: two engines, and a slider for the batch size."""
