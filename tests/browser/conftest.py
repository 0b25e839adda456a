import pytest

from tests.browser.driver import Tab, chromium, find_chromium, serving


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        pytest.skip("needs Chromium on the PATH, or its path in FAIRDASH_CHROMIUM")
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(browser):
    with serving() as (url, _):
        yield url


@pytest.fixture
def new_tab(browser, request):
    """Open another user's tab, on the shared server or on `url`. Each is checked for faults at the end."""
    tabs = []

    def open_tab(url=None, **options):
        tabs.append(Tab(browser, url or request.getfixturevalue("server"), **options))
        return tabs[-1]

    yield open_tab
    try:
        for tab in tabs:
            tab.check()
    finally:
        for tab in tabs:
            tab.close()


@pytest.fixture
def tab(new_tab):
    return new_tab()
