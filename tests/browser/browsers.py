"""Headless Chromium and Firefox, with the few things that WebDriver does differently in each."""

import itertools
import json
import os
import shutil
from pathlib import Path

import websocket
from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeDriver
from selenium.webdriver.firefox.service import Service as GeckoDriver

from client import PATIENCE

WIDTH, HEIGHT = 1440, 900
CONDA_PROGRAMS = Path(__file__).resolve().parents[2] / "build" / "conda" / "bin"

CHROMIUM_FLAGS = [
    "--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--no-proxy-server",
    "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# geckodriver turns off updates and telemetry. These stop the rest, and no name can be looked up.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "browser.download.alwaysOpenPanel": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}

# In Firefox, a test's own `import()` would get a second copy of each module.
SHARE_MODULES = "() => { window.importInPage = (url) => import(url); }"

# Makes each request, reply and frame late by a random time, to bring out races that a quiet machine hides.
LAG_MS = int(os.environ.get("NPCD_LAG_MS", 0))
LAG = """() => {
    const {fetch, requestAnimationFrame} = window;
    const [network, drawing] = [Math.random() * %d, Math.random() ** 2 * %d / 2];
    const pause = (most) => new Promise((resolve) => setTimeout(resolve, Math.random() ** 3 * most));
    window.fetch = async (...request) => {
        await pause(network);
        const response = await fetch(...request);
        await pause(network);
        return response;
    };
    let frame = null;
    window.requestAnimationFrame = (callback) => {
        frame ??= pause(drawing).then(() => {
            frame = null;
        });
        frame.then(() => requestAnimationFrame(callback));
    };
}""" % (LAG_MS, LAG_MS)


def find_program(name):
    path = shutil.which(name) or shutil.which(name, path=CONDA_PROGRAMS)
    assert path, f"{name} is not on PATH; scripts/test --all installs it"
    return path


def with_common_options(options):
    options.accept_insecure_certs = True  # the TLS proxy's is made by the test
    options.set_capability("unhandledPromptBehavior", {"default": "ignore", "beforeUnload": "accept"})
    options.timeouts = {"script": int(PATIENCE * 1000)}
    return options


class Chromium(webdriver.Chrome):
    def __init__(self, downloads=None):
        self.downloads = downloads
        options = with_common_options(webdriver.ChromeOptions())
        options.binary_location = find_program("chromium")
        for flag in CHROMIUM_FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        super().__init__(service=ChromeDriver(find_program("chromedriver")), options=options)
        if downloads:
            self.execute_cdp_cmd("Browser.setDownloadBehavior",
                                 {"behavior": "allow", "downloadPath": str(downloads)})
        if LAG_MS:
            self.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": f"({LAG})();"})
        self.resize()

    def resize(self, width=WIDTH, height=HEIGHT, pixel_ratio=1):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": False})

    def read_console(self):
        """The warnings and errors since the last call, each with a `source` and a `message`."""
        return self.get_log("browser")


class Firefox(webdriver.Firefox):
    """Its console and its viewport are reached through WebDriver BiDi."""

    def __init__(self, downloads=None):
        self.downloads = downloads
        options = with_common_options(webdriver.FirefoxOptions())
        options.binary_location = find_program("firefox-esr" if shutil.which("firefox-esr") else "firefox")
        options.add_argument("-headless")
        options.set_capability("webSocketUrl", True)
        options.preferences.update(FIREFOX_PREFERENCES)
        if downloads:
            options.preferences.update({"browser.download.folderList": 2,
                                        "browser.download.dir": str(downloads)})
        # Without the variable, a release of Firefox ignores services.settings.server.
        environment = {**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
        service = GeckoDriver(find_program("geckodriver"), log_path=os.devnull, env=environment)
        super().__init__(service=service, options=options)
        self.bidi = websocket.create_connection(self.capabilities["webSocketUrl"], PATIENCE,
                                                suppress_origin=True, http_no_proxy=["127.0.0.1"])
        self.command_ids = itertools.count()
        self.console = []
        self.command("session.subscribe", events=["log.entryAdded"])
        self.command("script.addPreloadScript", functionDeclaration=SHARE_MODULES)
        if LAG_MS:
            self.command("script.addPreloadScript", functionDeclaration=LAG)
        self.resize()

    def command(self, method, **parameters):
        """Waits for the answer, and keeps what the console has said before it."""
        self.bidi.send(json.dumps({"id": next(self.command_ids), "method": method, "params": parameters}))
        while (message := json.loads(self.bidi.recv()))["type"] == "event":
            self.console.append(message["params"])
        assert message["type"] == "success", message

    def resize(self, width=WIDTH, height=HEIGHT, pixel_ratio=1):
        self.command("browsingContext.setViewport", context=self.current_window_handle,
                     viewport={"width": width, "height": height}, devicePixelRatio=pixel_ratio)

    def read_console(self):
        self.command("script.evaluate", expression="0", target={"context": self.current_window_handle},
                     awaitPromise=False)
        entries, self.console = self.console, []
        return [{"source": entry["type"], "message": entry["text"]}
                for entry in entries if entry["level"] in ("warn", "error")]


BROWSERS = {"chromium": Chromium, "firefox": Firefox}
