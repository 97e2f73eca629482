from contextlib import ExitStack

import numpy  # noqa: F401  (it loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from portwire.operators.threads import one_blas_thread


def blas_threads():
    return {own["num_threads"] for own in threadpool_info() if own["user_api"] == "blas"}


def test_the_limit_of_blas_lasts_until_the_last_of_overlapping_users_leaves():
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), ExitStack(), ExitStack()
        first.enter_context(one_blas_thread)
        second.enter_context(one_blas_thread)
        first.close()
        assert blas_threads() <= {1}
        second.close()
        assert blas_threads() == before
