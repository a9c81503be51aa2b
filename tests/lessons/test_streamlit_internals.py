"""A download outlives the runs that come between the press and the browser's fetch."""

import asyncio
from urllib.request import urlopen

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from benchmarks.serving import serve
from benchmarks.student import arrive
from looplab.lessons.server.streamlit_internals import take_over_tidying


def test_a_press_on_a_button_of_the_last_run_gives_a_file_though_the_page_runs_on():
    async def press(port):
        async with arrive(port, "adam") as student:
            ask = BackMsg()
            ask.backend_operation_request.session_id = student.session
            button = next(widget for kind, widget in student.widgets.values() if kind == "download_button")
            ask.backend_operation_request.deferred_file.file_id = button.deferred_file_id
            await student.rerun()
            await student.socket.send(ask.SerializeToString())
            answer = (await student.until("backend_operation_response")).backend_operation_response
            assert not answer.error_msg
            await student.rerun()
            await student.rerun()
            with urlopen(f"http://127.0.0.1:{port}{answer.deferred_file.url}") as file:
                return file.readline().decode("utf-8-sig")

    with serve() as server:
        assert asyncio.run(press(server.port)).startswith("step,")


def test_what_nobody_uses_is_freed_by_the_second_tidying_and_the_rest_stays():
    storage = MemoryMediaFileStorage("/media")
    files = MediaFileManager(storage)
    tidy = take_over_tidying(files)
    replaced, shown = (files.add_deferred(lambda: b"1", "text/csv", "one place") for _ in range(2))
    tidy()
    name = files.execute_deferred(replaced).rpartition("/")[2]
    tidy()
    assert storage.get_file(name).content == b"1"
    with pytest.raises(MediaFileStorageError):
        files.execute_deferred(replaced)
    tidy()
    with pytest.raises(MediaFileStorageError):
        storage.get_file(name)
    assert files.execute_deferred(shown)
