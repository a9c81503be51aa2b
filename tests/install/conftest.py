from tests.browser.conftest import browser, new_visitor, server  # noqa: F401
