"""Views as Python's arrays, and NumPy as the reference for print and save_npy."""

import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest
import views

NUMBERS = [np.bool_, np.int8, np.uint16, np.int32, np.uint64, np.float16, np.float32, np.complex64, np.complex128]


def grid(*shape, dtype=np.float64):
    return np.arange(np.prod(shape), dtype=dtype).reshape(shape)


def random_slices():
    random = np.random.default_rng(1)
    for _ in range(200):
        whole = grid(*random.integers(1, 40, 3), dtype=np.int64).transpose(random.permutation(3))
        yield whole[tuple(slice(random.integers(n), None, random.integers(1, 4)) for n in whole.shape)]


@pytest.mark.parametrize(
    ("function", "array"),
    [
        (views.same_right, grid(4, 5)),
        (views.same_right, grid(4, 1).T),
        (views.same_left, grid(4, 5).T),
        (views.same_strided, grid(6, 9)[1::2, 2::3]),
        (views.same_triples, grid(7, 3)),
        (views.same_scalar, np.array(2.5)),
        (views.same_const, np.broadcast_to(grid(3, dtype=np.int64), (2, 4, 3))),
        *[(views.same_numbers, np.array([0, 1, 1], dtype)) for dtype in NUMBERS],
    ],
)
def test_an_array_comes_back_with_the_same_memory(function, array):
    result = function(array)
    assert result.dtype == array.dtype
    assert result.ctypes.data == array.ctypes.data
    assert result.flags.writeable == array.flags.writeable
    assert np.array_equal(result, array)


def test_empty_arrays_keep_their_shape():
    assert views.same_right(np.empty((0, 5))).shape == (0, 5)
    assert views.keep_new(0).shape == (0,)
    assert views.unallocated() is None


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("function", "array", "expected"),
    [
        (views.same_right, grid(4, 5, dtype=np.float32), "dtype=float64"),
        (views.same_right, grid(4, 5).astype(">f8"), "dtype=float64"),
        (views.same_right, grid(20), "shape=(*, *)"),
        (views.same_right, grid(4, 5).T, "order='C'"),
        (views.same_right, grid(4, 5)[:, :3], "order='C'"),
        (views.same_right, [[1.0, 2.0]], "ndarray"),
        (views.same_right, None, "ndarray"),
        (views.same_right, read_only(grid(4, 5)), "writable=True"),
        (views.same_right, np.frombuffer(bytearray(33), offset=1).reshape(2, 2), "aligned"),
        (views.same_left, grid(4, 5), "order='F'"),
        (views.same_triples, grid(3, 4), "shape=(*, 3)"),
        (views.same_strided, grid(4, 5)[::-1], "strides>0"),
        (views.same_strided, np.lib.stride_tricks.as_strided(grid(3), (2, 3), (0, 8)), "strides>0"),
        (views.same_strided, np.zeros((3, 3), "f8, f4")["f0"], "aligned"),
    ],
)
def test_a_wrong_array_is_refused_with_what_was_expected(function, array, expected):
    with pytest.raises(TypeError) as error:
        function(array)
    assert expected in str(error.value).split("Invoked with")[0]


def test_a_view_keeps_its_array_alive():
    array = grid(1000)
    is_alive = weakref.ref(array)
    views.keep(array)
    del array
    gc.collect()
    assert is_alive() is not None
    assert views.kept()[999] == 999
    views.forget()
    assert is_alive() is None


def test_an_array_keeps_its_view_alive():
    part = views.keep_new(1000)[10:]
    assert views.kept_users() == 2
    part[0] = 7
    assert views.kept()[10] == 7
    del part
    assert views.kept_users() == 1


def test_memory_that_no_view_owns_needs_a_parent():
    with pytest.raises(RuntimeError, match="does not own its memory"):
        views.Pair().dangling()
    pair = views.Pair()
    before = sys.getrefcount(pair)
    values = pair.values()
    assert sys.getrefcount(pair) == before + 1
    assert list(values) == [3, 4]


def test_python_exits_cleanly_while_both_sides_hold_memory():
    program = "import numpy, views; made = views.keep_new(9); views.keep(numpy.ones(9))"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_indices_files_and_text_are_numpys(tmp_path):
    for array in random_slices():
        last = tuple(n - 1 for n in array.shape)
        assert views.element(array, *last) == array[last]
        views.save(str(tmp_path / "a.npy"), array)
        assert np.array_equal(np.load(tmp_path / "a.npy"), array)
        assert views.printed(array).split("\n", 1)[1] == f"{array}\n"


@pytest.mark.parametrize("dtype", NUMBERS)
def test_a_file_has_the_element_type(tmp_path, dtype):
    array = np.array([0, 1, 100]).astype(dtype)
    views.save_numbers(str(tmp_path / "a.npy"), array)
    loaded = np.load(tmp_path / "a.npy")
    assert loaded.dtype == dtype
    assert np.array_equal(loaded, array)


def test_the_default_space_shares_with_numpy_or_cupy():
    arrays = pytest.importorskip("cupy") if views.on_gpu else np
    x = arrays.arange(1e6)
    y = views.doubled(x)
    assert isinstance(y, arrays.ndarray)
    assert (x == y).all() and y[-1] == 2 * 999_999


def test_work_is_ordered_with_pytorch():
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream() if views.on_gpu else None):
        x = torch.ones(10**7, dtype=torch.float64, device="cuda" if views.on_gpu else "cpu")
        for _ in range(20):
            x += 1
        y = views.doubled_for_torch(x)
        assert (x == 42).all() and (y == 42).all()
    if views.on_gpu:
        with pytest.raises(TypeError, match="device='cuda'"):
            views.doubled(x.cpu())


def test_jax_arrays_go_both_ways():
    jax = pytest.importorskip("jax")
    x = jax.numpy.arange(100.0)
    y = views.same_for_jax(x)
    assert y.unsafe_buffer_pointer() == x.unsafe_buffer_pointer()
    assert (x == y).all()
    with pytest.raises(RuntimeError, match="jax_enable_x64"):
        views.doubles_for_jax()
    with jax.enable_x64():
        assert views.doubles_for_jax().dtype == np.float64
    if not views.on_gpu:
        with pytest.raises(RuntimeError, match="JAX would copy"):
            views.same_for_jax(np.asarray(x)[1:])
