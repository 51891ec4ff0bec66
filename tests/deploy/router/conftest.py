import pytest

pytest.register_assert_rewrite("cluster", "commands", "towns", "traffic")

from cluster import Cluster, make_certificate  # noqa: E402
from towns import Towns  # noqa: E402


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def cluster(endings, tmp_path_factory, certificate):
    # The path of a Unix socket must be short, which tmp_path is not.
    return Cluster(endings, tmp_path_factory.mktemp("c"), certificate)


@pytest.fixture
def towns(cluster):
    return Towns(cluster)
