"""A lesson is one whole experiment. The built-in ones are the lesson files in this folder."""

BUILT_IN = (
    "forward",
    "backprop",
    "mazur",
    "check-me",
    "mnist",
    "mnist-relu",
    "blobs",
    "xor",
    "circle",
    "spiral",
)
