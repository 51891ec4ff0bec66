import subprocess

import pytest

pytest.register_assert_rewrite("cluster", "commands", "towns", "traffic")

from cluster import Cluster  # noqa: E402
from towns import Towns  # noqa: E402


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "npcd.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=router", "-addext", "subjectAltName=IP:127.0.0.1", "-out", path,
                    "-keyout", f"{path}.key"], check=True, capture_output=True)
    return path


@pytest.fixture
def cluster(endings, tmp_path_factory, certificate):
    # The path of a Unix socket must be short, which tmp_path is not.
    return Cluster(endings, tmp_path_factory.mktemp("c"), certificate)


@pytest.fixture
def towns(cluster):
    return Towns(cluster)
