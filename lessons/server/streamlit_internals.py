"""All that we need of Streamlit and can't get by a public call. Check it when you upgrade Streamlit."""

import asyncio
import threading
from contextlib import suppress
from dataclasses import replace
from functools import cache

from streamlit import config, runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import RerunData, ScriptRunner, get_script_run_ctx

LONGEST_WAIT = 5  # seconds
_run_script = ScriptRunner._run_script


def guard_fragment_runs(loop: asyncio.AbstractEventLoop) -> None:
    """A page asks for a fragment whenever it has news, so such a request can cross anything else."""

    def run_script(runner: ScriptRunner, request: RerunData) -> None:
        _guarded_run(runner, request)
        # Once this thread ends, a request starts another, and Streamlit drops whatever of this run the event
        # loop has not taken yet. The page would then lack its end, so wait until the loop has it all.
        taken = threading.Event()
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(taken.set)
            taken.wait(LONGEST_WAIT)

    ScriptRunner._run_script = run_script  # type: ignore[assignment, method-assign]


def _guarded_run(runner: ScriptRunner, request: RerunData) -> None:
    if request.fragment_id_queue:
        # The visitor was moved to another page meanwhile. An answer for the old one would clear the new one.
        if request.page_script_hash != runner._pages_manager.current_page_script_hash:
            return
        # The browser sends a press of the same moment in the same request. Its button would seem dead.
        if request.widget_states and any(widget.trigger_value for widget in request.widget_states.widgets):
            request = replace(request, fragment_id_queue=[])
    _run_script(runner, request)


def read_theme_once() -> None:
    """Streamlit would search all its options six times for each run, which is a tenth of a change's cost."""
    config.get_options_for_section = remembered = cache(config.get_options_for_section)
    config.on_config_parsed(remembered.cache_clear, force_connect=True)


def forget_upload(file_id: str) -> None:
    """Streamlit would hold on to an upload's bytes until its tab closes."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def forget_abandoned_uploads() -> None:
    """A file that arrived just as its visitor's connection dropped is never handed to the page."""
    server = runtime.get_instance()
    if isinstance(inbox := server.uploaded_file_mgr, MemoryUploadedFileManager):
        for session in list(inbox.file_storage):
            if not server.is_active_session(session):
                inbox.remove_session_files(session)
