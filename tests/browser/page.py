"""The words that the tests use to work the inspector in a browser."""

import contextlib
import functools
import time
from urllib.parse import urlencode

from selenium.common.exceptions import (ElementClickInterceptedException, ElementNotInteractableException,
                                        NoAlertPresentException, StaleElementReferenceException,
                                        WebDriverException)
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement

from browsers import HEIGHT, WIDTH, Chromium
from client import PATIENCE
from harness import eventually

# With each of these, WebDriver has done nothing.
REDRAWN = (StaleElementReferenceException, ElementNotInteractableException, ElementClickInterceptedException)


def resize(driver, width=WIDTH, height=HEIGHT, pixel_ratio=1):
    driver.resize(width, height, pixel_ratio)


def start_chromium(width=WIDTH, height=HEIGHT, pixel_ratio=1):
    driver = Chromium()
    driver.resize(width, height, pixel_ratio)
    return driver


def step(method):
    """Marks what a user does or looks at, after which a page that has an album takes a screenshot."""
    @functools.wraps(method)
    def photographed(page, *arguments, **options):
        result = method(page, *arguments, **options)
        page.photograph(method.__name__)
        return result
    return photographed


class Page:
    """The inspector in a browser. A selector is CSS, and `album` is a folder for screenshots."""

    def __init__(self, driver, album=None):
        self.driver = driver
        self.album = album
        self.tolerated = []

    def photograph(self, name):
        """Adds a screenshot to the album, if there is one and no question is in the way."""
        if not self.album:
            return
        self.album.mkdir(parents=True, exist_ok=True)
        try:
            self.driver.save_screenshot(str(self.album / f"{len(list(self.album.iterdir())):03}-{name}.png"))
        except WebDriverException:
            if not self.question():
                raise

    def close(self):
        """Leaves the browser as the next test expects it."""
        if question := self.question():
            question.dismiss()
        if self.driver.current_url.startswith("http"):
            self.photograph("end")
            self.run("sessionStorage.clear(); localStorage.clear();")
        self.driver.get("about:blank")
        self.driver.resize()

    def open(self, daemon, prefix="", **place):
        self.driver.get("about:blank")
        self.driver.get(f"http://{daemon.address}{prefix}/#{urlencode(place)}")
        return self

    @step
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
        return [entry["message"] for entry in self.driver.read_console()
                if entry["source"] != "network"
                or not any(failure in entry["message"].partition(" - ")[2] for failure in self.tolerated)]

    def run(self, script, *arguments):
        """Runs the body of an async function, in which `load("map/camera")` gives that module."""
        return self.driver.execute_script(
            "const load = (name) => (window.importInPage ?? ((url) => import(url)))("
            "new URL(`inspector/${name}.js`, document.baseURI).href);"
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

    @step
    def sees(self, selector, *words):
        self.until(lambda: self.text(selector), lambda text: text and all(word in text for word in words))

    def sees_no(self, selector):
        self.until(lambda: self.texts(selector), [])

    def element(self, selector):
        """The first that is on show, once there is one."""
        script = "return [...document.querySelectorAll(arguments[0])].find((one) => one.checkVisibility());"
        return eventually(lambda: self.run(script, selector), f"{selector} is on show")

    def use(self, selector, action):
        """Returns what the action does with an element. If a redraw gets in its way, it is tried again."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return action(self.element(selector))
            except REDRAWN:
                if time.monotonic() > deadline:
                    raise

    def sees_disabled(self, *selectors):
        for selector in selectors:
            self.until(lambda: self.use(selector, WebElement.is_enabled), False)

    @step
    def click(self, selector):
        def click_once_enabled(element):
            eventually(element.is_enabled, f"{selector} is enabled")
            element.click()

        self.use(selector, click_once_enabled)

    @step
    def fill(self, selector, text):
        def type_over(element):
            element.send_keys(Keys.CONTROL, "a")  # Firefox holds Control until the call ends.
            element.send_keys(text or Keys.DELETE)

        self.use(selector, type_over)

    @step
    def choose(self, selector, value):
        option = f'option[value="{value}"]'
        self.use(f"{selector}:has({option})",
                 lambda picker: picker.find_element(By.CSS_SELECTOR, option).click())

    def value(self, selector):
        return self.use(selector, lambda element: element.get_property("value"))

    @step
    def press(self, *keys, holding=None):
        """Types wherever the focus is."""
        actions = ActionChains(self.driver)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding)
        else:
            actions.send_keys(*keys)
        actions.perform()

    @contextlib.contextmanager
    def holding(self, *keys):
        """Keeps the keys down until the block ends. They don't repeat."""
        down, up = ActionChains(self.driver), ActionChains(self.driver)
        for key in keys:
            down.key_down(key)
            up.key_up(key)
        down.perform()
        try:
            yield
        finally:
            up.perform()

    @step
    def wheel(self, selector, down):
        """Turns the wheel by so many pixels, with the mouse over the middle of an element."""
        element = self.element(selector)
        self.run('arguments[0].scrollIntoView({block: "nearest"});', element)
        actions = ActionChains(self.driver, duration=0)
        actions.move_to_element(element).perform()
        actions.scroll_from_origin(ScrollOrigin.from_element(element), 0, down).perform()

    @step
    def resize(self, width, height, pixel_ratio=1):
        self.driver.resize(width, height, pixel_ratio)
        self.until(lambda: self.run("return [innerWidth, innerHeight];"), [width, height])
        self.run("await new Promise(requestAnimationFrame); await new Promise(requestAnimationFrame);")

    def question(self):
        """The `confirm` that is open, if any."""
        with contextlib.suppress(NoAlertPresentException):
            return self.driver.switch_to.alert

    @step
    def answer(self, yes):
        """Waits for a `confirm`, accepts or dismisses it, and returns what it asked."""
        question = eventually(self.question, "the page asks a question")
        text = question.text
        (question.accept if yes else question.dismiss)()
        return text

    def warns_on_leaving(self):
        """Whether the page would have the browser ask first. WebDriver itself always agrees to leave."""
        return self.run('return !dispatchEvent(new Event("beforeunload", {cancelable: true}));')

    def download(self, selector):
        """Clicks, and returns the name and the bytes of the file that the browser saves."""
        def saved():
            files = list(self.driver.downloads.iterdir())
            is_whole = len(files) == 1 and files[0].suffix not in (".crdownload", ".part")
            return is_whole and not files[0].name.startswith(".") and files[0].stat().st_size and files[0]

        self.click(selector)
        file = eventually(saved, "a file is saved")
        content = file.read_bytes()
        file.unlink()
        return file.name, content

    def sign_in(self, token):
        self.fill("#token", token + Keys.ENTER)

    def listed(self):
        """The ids in the list of actors, even while that is folded."""
        return self.run('return [...document.querySelectorAll("#roster .row bdi")]'
                        ".map((element) => element.textContent);")

    def decision(self):
        """The action, and the target if any, that the selected NPC would choose."""
        return self.texts('.decision:is([data-key=Would], [data-key="What if"]) :is(.chip, bdi)')

    def camera(self):
        return self.run('return {...(await load("map/camera")).camera};')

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

    @step
    def drag(self, start, end):
        self.pointer_at(*end, self.pointer_at(*start).click_and_hold()).release().perform()
