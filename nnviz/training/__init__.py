"""The engines, the epoch loop and the worker process. Nothing here imports Qt."""
