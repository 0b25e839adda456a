"""An explorer file in a browser with no network."""

from contextlib import contextmanager


@contextmanager
def offline_pages(browser, folder):
    """Yield a function that opens HTML from a file. No page may ask for anything, complain or raise a dialog."""
    contexts, events = [], []

    def show(html, *, size=(1366, 768), **options):
        path = folder / f"offline-{len(contexts)}.html"
        path.write_text(html, encoding="utf-8")
        contexts.append(
            browser.new_context(offline=True, viewport={"width": size[0], "height": size[1]}, **options)
        )
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request.url))
        page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: events.append(error.stack))
        page.on("console", lambda message: message.type == "error" and events.append(message.text))
        page.goto(path.as_uri())
        return page

    try:
        yield show
    finally:
        for context in contexts:
            context.close()
    assert not events
