"""The `looplab` command: Streamlit's `run` on this app, with room for larger uploads."""

import argparse
import os
from importlib.metadata import version
from pathlib import Path

APP = Path(__file__).parents[2] / "app.py"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="looplab",
        usage="looplab [-h] [--version] [Streamlit's flags]",
        description="Serve Loop Lab, which shows how the parts of a training loop work.",
        epilog="Any flag of `streamlit run` works, such as --server.port 8600, as do the STREAMLIT_* "
        "variables. Uploads may have 200 MB unless --server.maxUploadSize says otherwise. "
        "LOOPLAB_DATA=folder offers that folder's files to every visitor.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    own, flags = parser.parse_known_args()
    if own.version:
        print("looplab", version("looplab"))
        return
    # A variable, since a flag would overrule the user's own variable.
    os.environ.setdefault("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", "200")
    from streamlit.web.cli import main as streamlit  # slow to import, and --help doesn't need it

    streamlit(["run", str(APP), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()
