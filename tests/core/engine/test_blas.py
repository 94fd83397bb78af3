import threadpoolctl

from vereda.engine import Context


def blas_threads(_=None):
    found = threadpoolctl.ThreadpoolController().select(user_api="blas").info()
    return {library["num_threads"] for library in found}


def test_blas_has_one_thread_only_while_the_engine_works():
    context = Context(threads=2)
    with threadpoolctl.threadpool_limits(2, "blas"):
        nested = context.map(lambda _: [*context.map(blas_threads, "ab"), blas_threads()], "ab")
        assert list(nested) == [[{1}] * 3] * 2
        assert blas_threads() == {2}
