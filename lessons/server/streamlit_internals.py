"""All that we need of Streamlit and can't get by a public call. Check it when you upgrade Streamlit."""

from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import RerunData, ScriptRunner, get_script_run_ctx

_run_script = ScriptRunner._run_script


def ignore_requests_from_pages_left() -> None:
    """A browser may ask for a fragment just as the server moves it to another page, as when a class moves on.

    Streamlit would answer in the name of the old page, and the browser would then clear the new one.
    """

    def run_script(self: ScriptRunner, rerun_data: RerunData) -> None:
        is_for_this_page = rerun_data.page_script_hash == self._pages_manager.current_page_script_hash
        if is_for_this_page or not rerun_data.fragment_id_queue:
            _run_script(self, rerun_data)

    ScriptRunner._run_script = run_script  # type: ignore[method-assign]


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
