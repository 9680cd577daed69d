"""Work on the GPU, with arrays in the host's memory and with those of other libraries."""

import numpy as np
import pytest
from built_package import ampforge
from numpy.testing import assert_allclose, assert_array_equal

PROCESS = "g u > t t~ u"


@pytest.fixture(scope="module")
def gpu():
    try:
        return ampforge.MatrixElement(PROCESS, device="cuda")
    except ampforge.InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def cpu():
    return ampforge.MatrixElement(PROCESS, device="cpu")


@pytest.fixture(scope="module")
def points(cpu):
    return cpu.phase_space(1208, 900).momenta


@pytest.fixture(params=["cupy", "torch"])
def to_gpu(request, gpu):
    library = pytest.importorskip(request.param)
    return library.asarray if request.param == "cupy" else lambda array: library.asarray(array).cuda()


def on_host(array):
    return np.array(array.tolist())


def layouts(points, move):
    """Rows, columns, AOSOA and every second event, each with the events that it holds."""
    index = np.arange(len(points))
    pages = np.ascontiguousarray(points.reshape(-1, 8, 5, 4).swapaxes(1, 3))
    yield move(points), index
    yield move(np.ascontiguousarray(points.swapaxes(0, 2))).swapaxes(0, 2), index
    yield move(pages).swapaxes(1, 3), index.reshape(-1, 8)
    yield move(points)[::2], index[::2]


def test_host_arrays_in_every_layout(gpu, cpu, points):
    for momenta, index in [*layouts(points, np.asarray), (points[::-1], slice(None, None, -1))]:
        assert_allclose(gpu(momenta), cpu(points)[index], rtol=1e-10)


def test_gpu_arrays_stay_there(gpu, cpu, points, to_gpu):
    alpha_s = np.linspace(0.08, 0.2, len(points))
    automatic = ampforge.MatrixElement(PROCESS)
    for momenta, index in layouts(points, to_gpu):
        values = automatic(momenta, to_gpu(alpha_s[index]))
        assert (type(values), values.device) == (type(momenta), momenta.device)
        assert_allclose(on_host(values), cpu(points, alpha_s)[index], rtol=1e-10)
    out = to_gpu(np.zeros(len(points)))
    gpu(to_gpu(points), 0.1, out=out)
    assert_allclose(on_host(out), cpu(points, 0.1), rtol=1e-10)


def test_draws_and_correlations_are_those_of_the_cpu(gpu, cpu, points, to_gpu):
    uniform = np.random.default_rng(1).random((2, len(points)))
    drawn, expected = gpu.select(to_gpu(points), *to_gpu(uniform)), cpu.select(points, *uniform)
    assert_array_equal(on_host(drawn.colours), expected.colours)
    assert_array_equal(on_host(drawn.helicities), expected.helicities)
    for found, wanted in zip(gpu.correlations(to_gpu(points)), cpu.correlations(points), strict=True):
        assert_allclose(on_host(found), wanted, rtol=1e-8, atol=1e-12 * np.abs(wanted).max())


def test_bad_gpu_arrays_are_refused(gpu, cpu, points, to_gpu):
    broken = points.copy()
    broken[777, 4] *= 1.01
    for call, words in [
        (lambda: gpu(to_gpu(broken)), "event 777 .*not conserved"),
        (lambda: gpu(to_gpu(points.astype(np.float32))), "float64"),
        (lambda: cpu(to_gpu(points)), "on the GPU"),
    ]:
        with pytest.raises(ampforge.InputError, match=words):
            call()
