"""All that Loop Lab needs from Streamlit beyond its public API. Check it when you upgrade Streamlit."""

from collections.abc import Callable

from streamlit import runtime
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState


def serving() -> bool:
    """False where a script runs without a server, as under `AppTest`."""
    return runtime.exists()


def session_id() -> str:
    """Names the browser tab for which the script is running."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def connected(session: str) -> bool:
    return not serving() or runtime.get_instance().is_active_session(session)


def widget_began_run() -> bool:
    """Whether a widget caused this run, and not the address bar, the Back button or a timer."""
    context = get_script_run_ctx()
    if context is None or context.is_history_navigation:
        return False
    state = context.session_state._state
    return any(map(state._widget_changed, list(state._new_widget_state.states)))


def fragment_waker() -> Callable[[], None]:
    """Call it inside a fragment. With the function that it returns, any thread can run that fragment."""
    session, fragment = session_id(), ThreadState.get().fragment_id or ""

    def wake() -> None:
        info = runtime.get_instance()._session_mgr.get_active_session_info(session) if serving() else None
        if info:
            last = info.session._client_state
            state = ClientState(query_string=last.query_string, page_script_hash=last.page_script_hash)
            state.fragment_id, state.is_auto_rerun = fragment, True
            if last.HasField("context_info"):
                state.context_info.CopyFrom(last.context_info)
            info.session._event_loop.call_soon_threadsafe(info.session.request_rerun, state)

    return wake


def forget_upload(file_id: str) -> None:
    """Streamlit would hold on to an upload's bytes until its tab closes."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def forget_abandoned_uploads() -> None:
    """A file that arrived just as its visitor's connection dropped is never handed to the page."""
    if serving() and isinstance(inbox := runtime.get_instance().uploaded_file_mgr, MemoryUploadedFileManager):
        for session in list(inbox.file_storage):
            if not connected(session):
                inbox.remove_session_files(session)


def take_over_tidying(files: MediaFileManager) -> Callable[[], None]:
    """Returns a function that frees the downloads which were already out of use when it was last called.

    Left alone, Streamlit frees them after every run of any visitor. In a busy class a file would be gone
    before the browser fetched it, and a press that met a rerun would find its button unknown.
    """
    free, users = files.remove_orphaned_files, files._files_by_session_and_coord
    setattr(files, "remove_orphaned_files", lambda: None)  # noqa: B010

    def tidy() -> None:
        with files._lock:
            spared = users.pop("spared", {})
            in_use = {button for buttons in users.values() for button in buttons.values()}
            users["spared"] = {
                button: button for button in files._deferred_callables.keys() - in_use - spared.keys()
            }
        free()  # it marks a finished file the first time, and frees it the second

    return tidy


def media_files() -> MediaFileManager:
    return runtime.get_instance().media_file_mgr
