"""deploy/prometheus and /metrics, as the real Prometheus and promtool see them."""

import json
import re
import shutil
import socket
import subprocess
import urllib.request
from pathlib import Path
from urllib.parse import urlencode

import pytest

from client import PATIENCE
from contract import ROOT
from harness import GUARD, THIEF, eventually
from metrics import scrape

SHIPPED = ROOT / "deploy" / "prometheus"
ALERTS = (SHIPPED / "alerts.yml").read_text()
CASES = Path(__file__).with_name("alerts_test.yml")


def promtool(*arguments, **options):
    result = subprocess.run(["promtool", *arguments], capture_output=True, timeout=4 * PATIENCE, **options)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()


@pytest.fixture
def hub(hub):
    hub.admin.create_world().update(actors=[GUARD, THIEF], step=5)
    return hub


def test_the_metrics_pass_promtool(hub):
    promtool("check", "metrics", input=hub.admin.api.get("/metrics").body)


def test_each_alert_fires_when_it_should():
    promtool("check", "rules", "--lint=all", "--lint-fatal", SHIPPED / "alerts.yml")
    promtool("test", "rules", CASES)
    assert set(re.findall(r"alert: (\w+)", ALERTS)) == set(re.findall(r'alertname="(\w+)"',
                                                                      CASES.read_text()))


def test_the_alerts_and_the_manual_name_the_metrics_that_there_are(hub):
    def names_in(text):
        names = re.findall(r"\b(?:npcd|process)_(?!admin_token)\w+", text)
        return {re.sub(r"_(bucket|sum|count)$", "", name) for name in names}

    exposed = names_in(" ".join(scrape(hub.admin.api)))
    assert names_in(ALERTS) <= exposed
    assert names_in((ROOT / "docs" / "operating.md").read_text()) == exposed


def test_prometheus_scrapes_with_the_token_and_notices_a_death(hub, tmp_path, endings):
    """The shipped files, but for the address and a quicker pace."""
    config = (SHIPPED / "prometheus.yml").read_text()
    (tmp_path / "prometheus.yml").write_text(config.replace("127.0.0.1:7168", hub.address).replace("15s",
                                                                                                   "1s"))
    shutil.copy(SHIPPED / "alerts.yml", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = "127.0.0.1:%d" % spare.getsockname()[1]
    server = endings.enter_context(subprocess.Popen(
        ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.level=warn",
         f"--web.listen-address={address}"], cwd=tmp_path))
    endings.callback(server.kill)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def query(expression):
        try:
            with opener.open(f"http://{address}/api/v1/query?{urlencode({'query': expression})}") as reply:
                return json.load(reply)["data"]["result"]
        except OSError:
            return []

    [arrests] = eventually(lambda: query('npcd_decisions_total{action="uphold_law"}'), "it has scraped")
    assert arrests["value"][1] == "1"
    down = 'ALERTS{alertname="NpcdDown"}'
    assert query(down) == []
    hub.kill()
    eventually(lambda: query(down), "the alert is pending")
