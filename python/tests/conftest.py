import os
import signal
import subprocess
import sys
from collections.abc import Iterator

import pytest

import couplet


@pytest.fixture(scope="session", autouse=True)
def ctrl_c() -> None:
    """A process that a script starts in the background ignores Ctrl-C, and Python leaves it so."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def c() -> couplet.Session:
    return couplet.Session()


@pytest.fixture(scope="session", autouse=True)
def private_jupyter(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Install the kernel as a user would, but in a scratch home."""
    home = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        for variable in ["JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR"]:
            patch.setenv(variable, os.fspath(home / variable))
        subprocess.run([sys.executable, "-m", "couplet.kernel", "install"], check=True)
        yield
