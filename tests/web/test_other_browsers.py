"""A short run in Firefox and in WebKit, through WebDriver."""

import shutil
import subprocess

import pytest

webdriver = pytest.importorskip("selenium.webdriver")

from selenium.webdriver.support.ui import WebDriverWait  # noqa: E402

pytestmark = pytest.mark.slow


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@pytest.fixture
def webkit():
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            service.env = {**service.env, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_round_and_the_rules(name, address, request):
    driver = request.getfixturevalue(name)

    def shown(selector):
        wait = WebDriverWait(driver, 60)
        return wait.until(lambda it: it.find_element("css selector", selector))

    driver.get(address)
    shown("[data-key=start-play]:enabled")
    driver.execute_script("localStorage.setItem('pace', 0)")
    turn = int(shown("main").get_attribute("data-turn"))
    for selector in "[data-key=start-play]", ".mine .pick", "[data-key=Confirm]:enabled":
        shown(selector).click()
    shown(f"main[data-turn='{turn + 4}'], .final")
    assert len(driver.find_elements("css selector", ".ap-seat")) == 4
    shown("#show-rules").click()
    assert "Build the piles" in shown("#rules[open]").get_attribute("textContent")
