import opscope
import pytest
from support import BERT, RESNET


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::opscope.ModelWarning")


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def bert():
    return opscope.load(BERT)


@pytest.fixture(scope="session")
def resnet():
    return opscope.load(RESNET)
