"""Frees the bytes of uploads, for which Streamlit has no public call. Check it when you upgrade Streamlit."""

from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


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
