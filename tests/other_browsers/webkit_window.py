"""A bare WebKit window of a phone's size, for WebKitWebDriver to start. It runs under the system's Python.

WebKit's own MiniBrowser can't be this narrow, and asks where to save each download.
"""

import sys
from pathlib import Path


def main(downloads):
    import gi

    gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
    from gi.repository import Gtk, WebKit2

    context = WebKit2.WebContext.new_ephemeral()
    context.set_automation_allowed(True)
    view = WebKit2.WebView(web_context=context, is_controlled_by_automation=True)
    window = Gtk.Window(default_width=390, default_height=740)
    window.add(view)
    window.show_all()

    def automated(_, session):
        about = WebKit2.ApplicationInfo()
        about.set_name("WebKit")
        session.set_application_info(about)
        session.connect("create-web-view", lambda _: view)

    def save(download, name):
        download.set_destination(Path(downloads, name).as_uri())
        return True

    context.connect("automation-started", automated)
    context.connect("download-started", lambda _, download: download.connect("decide-destination", save))
    view.load_uri("about:blank")
    Gtk.main()


if __name__ == "__main__":
    main(sys.argv[1])
