"""Steps that BLAS makes in one pass over a large matrix, where NumPy would need several.

At small batch sizes those passes are most of an epoch's time. SciPy is imported late: it is slow.
"""

from functools import partial

from threadpoolctl import threadpool_limits

from nnviz.core.matrix import Array
from nnviz.training.program import Call


def one_thread() -> threadpool_limits:
    """For NumPy's BLAS and SciPy's. A second gains nothing here, and fights the other engine."""
    import scipy.linalg.blas  # noqa: F401  (only what is loaded can be limited)

    return threadpool_limits(1)


def add_product(out: Array, factor: float, left: Array, right: Array) -> Call:
    """out += factor × left × right"""
    from scipy.linalg.blas import get_blas_funcs

    # BLAS wants its matrices column by column, as the transposes of these are.
    flips = [not each.T.flags.f_contiguous for each in (right, left)]
    operands = [each if flip else each.T for each, flip in zip((right, left), flips, strict=True)]
    return partial(get_blas_funcs("gemm", [out]), factor, *operands, 1, out.T, *flips, True)


def add_multiple(out: Array, factor: float, term: Array) -> Call:
    """out += factor × term"""
    from scipy.linalg.blas import get_blas_funcs

    return partial(get_blas_funcs("axpy", [out]), term.ravel(), out.ravel(), out.size, factor)
