"""Reads the tensors of a .safetensors file."""

import numpy as np
lazy from safetensors import deserialize

from nnviz.core.errors import InputError

NUMPY_TYPES = {
    "BOOL": "?",
    **{f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "IU" for size in (1, 2, 4, 8)},
    **{f"F{8 * size}": f"<f{size}" for size in (2, 4, 8)},
}


def read_safetensors(content: bytes) -> dict[str, object]:
    tensors: dict[str, object] = {}
    for name, tensor in deserialize(content):  # type: ignore[no-untyped-call]
        if (dtype := tensor["dtype"]) == "BF16":  # the upper half of a float32
            values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif dtype in NUMPY_TYPES:
            values = np.frombuffer(tensor["data"], NUMPY_TYPES[dtype])
        else:
            raise InputError(
                f"{name} has the type {dtype}, which is not read. Save the model again after "
                "model.float()."
            )
        tensors[name] = values.reshape(tensor["shape"])
    return tensors
