"""Headless Chromium for tests: `from tests.browser import browser, page`."""

import os
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import program

PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    """The browser named by LEAFKEY_CHROMIUM, or else the one on the path."""
    path = os.environ.get("LEAFKEY_CHROMIUM") or program("chromium")
    flags = ["--disable-gpu", "--disable-quic"]
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=path, args=flags)) as launched,
    ):
        yield launched


@pytest.fixture
def page(browser):
    """A page that fails its test if a script breaks, or anything is sought off this machine."""
    faults = []

    def check_request(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname not in ("127.0.0.1", "localhost"):
            faults.append(f"fetched {request.url}")

    def check_message(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    expect.set_options(timeout=PATIENCE_MS)
    with closing(browser.new_context(viewport={"width": 1280, "height": 800})) as context:
        context.set_default_timeout(PATIENCE_MS)
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(str(error)))
        opened.on("request", check_request)
        opened.on("console", check_message)
        yield opened
    assert not faults
