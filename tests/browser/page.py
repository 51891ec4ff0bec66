"""Headless Chromium, and the words that the tests use to work the inspector in it."""

import os
import shutil
import time
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from client import PATIENCE
from harness import eventually

WIDTH, HEIGHT = 1440, 900
FLAGS = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--no-proxy-server",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def find_program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH; scripts/test --all installs it"
    return path


def resize(driver, width=WIDTH, height=HEIGHT, pixel_ratio=1):
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": False})


def start_chromium(width=WIDTH, height=HEIGHT, pixel_ratio=1):
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
    driver.set_script_timeout(PATIENCE)
    resize(driver, width, height, pixel_ratio)
    return driver


class Page:
    """The inspector in a browser. A selector is CSS."""

    def __init__(self, driver):
        self.driver = driver
        self.tolerated = []

    def open(self, daemon, prefix="", **place):
        self.driver.get("about:blank")
        self.driver.get(f"http://{daemon.address}{prefix}/#{urlencode(place)}")
        return self

    def show(self, world, actor="", **place):
        """Opens a world that has actors, and waits until they are on the map."""
        self.open(world.daemon, world=world.name, actor=actor, **place)
        eventually(self.listed, "actors are listed")
        return self

    def tolerate(self, *failures):
        """Chromium logs each request that fails. Names those that the test brings about, as in "404"."""
        self.tolerated += failures

    def complaints(self):
        """Empties the console, which also has the violations of the Content-Security-Policy."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["source"] != "network"
                or not any(failure in entry["message"].partition(" - ")[2] for failure in self.tolerated)]

    def run(self, script, *arguments):
        """Runs the body of an async function, in which `load("camera")` gives one of the page's modules."""
        return self.driver.execute_script(
            "const load = (name) => import(new URL(`inspector/${name}.js`, document.baseURI));"
            f"return (async () => {{ {script} }})();", *arguments)

    def texts(self, selector):
        """Of the elements that are on show."""
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter((element) => element.checkVisibility())"
                        ".map((element) => element.textContent);", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def until(self, read, expected):
        """Waits until `read()` gives that value, or one that satisfies that function."""
        holds = expected if callable(expected) else lambda value: value == expected
        deadline = time.monotonic() + PATIENCE
        while not holds(value := read()):
            assert time.monotonic() < deadline, f"waited for {expected!r}, and last saw {value!r:.2000}"
            time.sleep(0.05)
        return value

    def sees(self, selector, *words):
        self.until(lambda: self.text(selector), lambda text: text and all(word in text for word in words))

    def sees_no(self, selector):
        self.until(lambda: self.texts(selector), [])

    def element(self, selector):
        eventually(lambda: self.texts(selector), f"{selector} is on show")
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        element = self.element(selector)
        eventually(element.is_enabled, f"{selector} is enabled")
        element.click()

    def fill(self, selector, text):
        self.element(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.DELETE)

    def choose(self, selector, value):
        option = f'{selector} option[value="{value}"]'
        eventually(lambda: self.driver.find_elements(By.CSS_SELECTOR, option), f"{option} exists")[0].click()

    def value(self, selector):
        return self.element(selector).get_property("value")

    def press(self, *keys, holding=None):
        """Types wherever the focus is."""
        actions = ActionChains(self.driver)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding)
        else:
            actions.send_keys(*keys)
        actions.perform()

    def sign_in(self, token):
        self.fill("#token", token + Keys.ENTER)

    def listed(self):
        return self.texts("#roster .row bdi")

    def decision(self):
        """The action, and the target if any, that the selected NPC would choose."""
        return self.texts('.decision:is([data-key=Would], [data-key="What if"]) :is(.chip, bdi)')

    def camera(self):
        return self.run('return {...(await load("camera")).camera};')

    def pixel_of(self, east, north):
        """Where a point of the ground is on the canvas."""
        camera = self.camera()
        return (round((east - camera["x"]) * camera["scale"] + camera["width"] / 2),
                round(camera["upward"] * (camera["y"] - north) * camera["scale"] + camera["height"] / 2))

    def colour_at(self, east, north, right=0, down=0):
        left, top = self.pixel_of(east, north)
        pixel = self.run('const copy = new OffscreenCanvas(1, 1).getContext("2d");'
                         'copy.drawImage(document.getElementById("map"), ...arguments, 1, 1, 0, 0, 1, 1);'
                         "return [...copy.getImageData(0, 0, 1, 1).data];", left + right, top + down)
        return "#" + bytes(pixel[:3]).hex()

    def pointer_at(self, east, north, actions=None):
        """Actions that bring the mouse to a point of the ground."""
        actions = actions or ActionChains(self.driver, duration=0)
        corner = self.element("#map").rect
        left, top = self.pixel_of(east, north)
        actions.w3c_actions.pointer_action.move_to_location(corner["x"] + left, corner["y"] + top)
        actions.w3c_actions.key_action.pause()
        return actions

    def drag(self, start, end):
        self.pointer_at(*end, self.pointer_at(*start).click_and_hold()).release().perform()
