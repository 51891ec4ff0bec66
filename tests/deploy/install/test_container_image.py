"""The Dockerfile and the Compose file. No container engine runs: systemd-nspawn takes its place."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from dockerfile import Builder, context_files
from example import check_the_example
from harness import eventually, write_lock
from programs import CHECKOUT, DEPLOY, attempt, succeed, version

COMPOSE_FILE = DEPLOY / "container/compose.yaml"


def compose_config(path, **environment):
    printed = subprocess.check_output(["docker-compose", "--file", path, "config", "--format", "json"],
                                      env={"PATH": os.environ["PATH"], **environment}, timeout=60)
    return json.loads(printed)


@pytest.fixture(scope="module")
def image(base_root, roots_folder):
    """Built from the file and the context that Compose names."""
    build = compose_config(COMPOSE_FILE)["services"]["npcd"]["build"]
    context = Path(build["context"])
    return Builder(context, roots_folder, base_root).build(context / build["dockerfile"])


class Deployment:
    """The Compose file's service, with a token that is made as the file's comment says."""

    def __init__(self, image, folder):
        self.image = image
        config = compose_config(shutil.copy(COMPOSE_FILE, folder))
        self.service = config["services"]["npcd"]

        steps = re.findall(r"^#     (?!docker)(.*)$", COMPOSE_FILE.read_text(), re.M)
        succeed("sh", "-ec", "\n".join(steps), cwd=folder, umask=0o077)
        [secret] = self.service["secrets"]
        self.token_file = Path(config["secrets"][secret["source"]]["file"])
        self.secret_flag = f"--bind-ro={self.token_file}:{Path('/run/secrets', secret['target'])}"

        # As in Docker, a new volume starts as a copy of the image's folder.
        [volume] = self.service["volumes"]
        self.volume = folder / volume["source"]
        succeed("cp", "--archive", image.root / volume["target"], self.volume)
        self.volume_flag = f"--bind={self.volume}:{volume['target']}"

    def start(self, with_secret=True, **environment):
        """nspawn itself puts a tmpfs on /tmp."""
        return self.image.root.start(
            "--read-only", "--drop-capability=all", "--no-new-privileges=yes", "--kill-signal=SIGTERM",
            self.volume_flag, *([self.secret_flag] if with_secret else []),
            *self.image.flags(**environment), *self.image.entrypoint)

    def enter(self, container, **environment):
        """As `docker exec` does."""
        uid, gid = self.image.user.split(":")
        variables = {"PATH": "/usr/local/bin:/usr/bin:/bin", **self.image.environment, **environment}
        return ["nsenter", f"--target={container.first_process('npcd')}", "--all", f"--setuid={uid}",
                f"--setgid={gid}", "env", "--ignore-environment", *map("=".join, variables.items())]

    def is_healthy(self, container, **environment):
        status = attempt(*self.enter(container, **environment), *self.image.health_check).returncode
        assert status in (0, 1), "Docker knows no other status"
        return status == 0


@pytest.fixture
def deployment(image, tmp_path):
    return Deployment(image, tmp_path)


def test_compose_confines_the_service_and_publishes_on_loopback_unless_told_otherwise():
    service = compose_config(COMPOSE_FILE)["services"]["npcd"]
    assert service["image"] == f"npcd:{version()}"
    assert (service["read_only"], service["tmpfs"]) == (True, ["/tmp"])
    assert (service["cap_drop"], service["security_opt"]) == (["ALL"], ["no-new-privileges:true"])

    def published(**environment):
        [port] = compose_config(COMPOSE_FILE, **environment)["services"]["npcd"]["ports"]
        return port["host_ip"], port["published"], port["target"]

    assert published() == ("127.0.0.1", "7168", 7168)
    assert published(NPCD_PUBLISH="0.0.0.0:80") == ("0.0.0.0", "80", 7168)


def test_tokens_and_databases_stay_out_of_the_build(tmp_path):
    shutil.copy(CHECKOUT / ".dockerignore", tmp_path)
    for path in "admin.token", "npcd.db", "deploy/container/secrets/admin.token", "api/a.o", "api/a.c":
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    assert context_files(tmp_path) == ["api/a.c"]


def test_the_image_keeps_the_conventions_that_the_kubernetes_files_rely_on(image):
    assert (image.entrypoint, image.user) == (["npcd"], "7168:7168")
    assert (image.volumes, image.ports) == (["/var/lib/npcd"], [7168])
    assert image.environment == {"NPCD_DB": "/var/lib/npcd/npcd.db", "NPCD_LISTEN": "0.0.0.0:7168",
                                 "NPCD_ADMIN_TOKEN_FILE": "/run/secrets/npcd_admin_token"}
    assert image.labels["org.opencontainers.image.version"] == version()


def test_the_image_holds_the_starter_cast(image):
    assert (image.root / "/usr/local/share/npcd/cast.json").read_text() == (DEPLOY / "cast.json").read_text()


def test_it_runs_the_example_without_root_and_keeps_the_world_in_the_volume(deployment):
    # With this file, the example's curl lines send the token and need no change.
    token = deployment.token_file.read_text().strip()
    (deployment.volume / "caller").mkdir()
    (deployment.volume / "caller/.curlrc").write_text(f'header = "Authorization: Bearer {token}"\n')
    with_token = {"CURL_HOME": "/var/lib/npcd/caller"}
    read_guard = ["curl", "-fsS", "localhost:7168/v1/worlds/town/actors/guard"]

    with deployment.start() as container:
        eventually(lambda: deployment.is_healthy(container), "the container is healthy")
        check_the_example(through=deployment.enter(container, **with_token))
        assert "401" in attempt(*deployment.enter(container), *read_guard).stdout
        assert container.stop() == 0

    database = (deployment.volume / "npcd.db").stat()
    assert (database.st_uid, database.st_gid) == (7168, 7168)
    with deployment.start() as container:
        eventually(lambda: deployment.is_healthy(container), "the container is healthy")
        assert json.loads(succeed(*deployment.enter(container, **with_token), *read_guard))["guard"]
        succeed(*deployment.enter(container), "npcd", "backup", "/var/lib/npcd/copy.db")


def test_the_health_check_follows_the_port_and_fails_while_npcd_cannot_commit(deployment):
    moved = {"NPCD_LISTEN": "127.0.0.1:7200"}
    with deployment.start(**moved) as container:
        eventually(lambda: deployment.is_healthy(container, **moved), "the container is healthy")
        assert not deployment.is_healthy(container)

        token = deployment.token_file.read_text().strip()
        with write_lock(deployment.volume / "npcd.db"):
            attempt(*deployment.enter(container), "curl", "--max-time", "1", "--oauth2-bearer", token,
                    "-X", "PUT", "localhost:7200/v1/worlds/town")
            eventually(lambda: not deployment.is_healthy(container, **moved), "the container is unhealthy")


@pytest.mark.parametrize("environment, complaint", [
    ({}, "can't take the admin token from /run/secrets/npcd_admin_token"),
    ({"NPCD_ADMIN_TOKEN_FILE": ""}, "without an admin token"),
])
def test_it_refuses_to_start_without_a_token(deployment, environment, complaint):
    with deployment.start(with_secret=False, **environment) as container:
        assert container.wait() == 1
        assert complaint in container.logged()
