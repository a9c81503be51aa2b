"""The server's memory with the repository's defaults, while a class uploads the largest files it may."""

import asyncio
import sys
import tempfile
import threading
import uuid
from contextlib import AsyncExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import psutil

from benchmarks.measure import report
from benchmarks.reading import write
from benchmarks.serving import serve
from benchmarks.student import Student, arrive
from looplab.engine.reading.limits import MB

HOST_MB = 690  # the least that Streamlit Community Cloud gives
STUDENTS, ROUNDS = 30, 3


def put(port: int, session: str, content: bytes, cut_at: int | None = None) -> str:
    """Send a file as a browser does, or hang up after `cut_at` bytes. Returns the file's id."""
    file_id = str(uuid.uuid4())
    start = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="data.csv"\r\n\r\n'
    end = b"\r\n--edge--\r\n"
    with closing(HTTPConnection("127.0.0.1", port)) as server:
        server.request("GET", "/_stcore/health")
        (answer := server.getresponse()).read()
        cookie = answer.headers["Set-Cookie"].partition(";")[0]
        headers = {
            "Cookie": cookie,
            "X-Xsrftoken": cookie.partition("=")[2],
            "Content-Type": "multipart/form-data; boundary=edge",
            "Content-Length": str(len(start) + len(content) + len(end)),
        }
        body = [start, content[:cut_at]] if cut_at else [start, content, end]
        server.request("PUT", f"/_stcore/upload_file/{session}/{file_id}", body, headers)
        if not cut_at and (status := server.getresponse().status) != 204:
            raise RuntimeError(f"The upload was answered with {status}.")
    return file_id


async def upload(student: Student, port: int, content: bytes) -> bool:
    """For a student at `corpus=own` who has no file yet. Returns whether the page now uses it."""
    key = next(key for key in student.widgets if key.startswith("corpus-upload"))
    file_id = await asyncio.to_thread(put, port, student.session, content)
    sent = {"uploaded_file_info": [{"file_id": file_id, "name": "data.csv", "size": len(content)}]}
    await student.rerun(student.state(key, file_uploader_state_value=sent))
    return not any(key.startswith("corpus-upload") for key in student.widgets)


async def lesson(port: int, content: bytes) -> int:
    """A class arrives, uploads at the same moment, and leaves. Returns how many were taken."""
    async with AsyncExitStack() as room:
        students = [
            await room.enter_async_context(arrive(port, "buckets", "corpus=own")) for _ in range(STUDENTS)
        ]
        return sum(await asyncio.gather(*(upload(each, port, content) for each in students)))


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "data.csv"), "CSV", 400_000)
        content = path.read_bytes()[: 25 * MB - 1000].rpartition(b"\n")[0]
    with serve() as server:
        process, stop, sizes = psutil.Process(server.process.pid), threading.Event(), []

        def watch() -> None:
            while not stop.wait(0.01):
                sizes.append(process.memory_info().rss / MB)

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        met = []
        for _ in range(ROUNDS):
            taken = asyncio.run(lesson(server.port, content))
            met.append(
                report(
                    f"25 MB uploads taken, of {STUDENTS} at once; the rest are told why not", taken, least=1
                )
            )
            report("  MB afterwards", sizes[-1])
        stop.set()
        watcher.join()
        met.append(report("The server's peak, in MB", max(sizes), most=HOST_MB))
        met.append(report("Tracebacks in its log", server.log.read_text().count("Traceback"), most=0))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
