"""The tuner, and the targets on which what it emits is run."""

import shutil

import pytest
from batches import Batch
from targets import Cuda, EmulatedCuda, OpenCL, Serial
from tuner import Tuner


def tuner_in(build, folder):
    if not (build / "lanewise-tune").exists():
        pytest.skip("built without lanewise-tune")
    return Tuner(build / "lanewise", folder)


@pytest.fixture
def tune(build, tmp_path):
    return tuner_in(build, tmp_path)


@pytest.fixture
def fast_tune(fast_build, tmp_path):
    return tuner_in(fast_build, tmp_path)


@pytest.fixture(scope="session")
def serial(tmp_path_factory):
    return Serial(tmp_path_factory.mktemp("serial"))


@pytest.fixture(scope="session")
def opencl(device, tmp_path_factory):
    """PoCL; and with a GPU, every platform."""
    target = OpenCL(tmp_path_factory.mktemp("opencl"), device == "gpu")
    return target if target.platforms else pytest.skip("no OpenCL platform")


@pytest.fixture(scope="session")
def cuda(device, tmp_path_factory):
    """The GPU, also under compute-sanitizer; or without one, an emulation."""
    folder = tmp_path_factory.mktemp("cuda")
    if shutil.which("nvcc" if device == "gpu" else "g++") is None:
        pytest.skip("no compiler for CUDA")
    return Cuda(folder, "-arch=native") if device == "gpu" else EmulatedCuda(folder)


@pytest.fixture(params=["opencl", "cuda"])
def language(request):
    return request.param


@pytest.fixture
def check_cuda(tune, serial, cuda):
    """For what does not depend on the language, and would take PoCL too long."""
    return Batch(tune, serial, cuda)


@pytest.fixture
def check(request, language, tune, serial):
    return Batch(tune, serial, request.getfixturevalue(language))
