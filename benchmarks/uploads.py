"""The server's memory with the repository's defaults, while a class uploads the largest files it may."""

import asyncio
import sys
import tempfile
import threading
import uuid
from contextlib import AsyncExitStack
from pathlib import Path

import psutil
import requests

from benchmarks.measure import report
from benchmarks.reading import write
from benchmarks.serving import serve
from benchmarks.student import Student, arrive
from engine.reading.limits import MB

HOST_MB = 690  # the least that Streamlit Community Cloud gives
STUDENTS, ROUNDS = 30, 3
UPLOADERS = 10


def put(port: int, session: str, content: bytes) -> str:
    """Send a file as a browser does. Returns its id."""
    file_id = str(uuid.uuid4())
    with requests.Session() as browser:
        browser.trust_env = False
        token = browser.get(f"http://127.0.0.1:{port}/_stcore/health").cookies["_streamlit_xsrf"]
        address = f"http://127.0.0.1:{port}/_stcore/upload_file/{session}/{file_id}"
        browser.put(
            address, files={"file": ("data.csv", content)}, headers={"X-Xsrftoken": token}
        ).raise_for_status()
    return file_id


async def upload(student: Student, port: int, content: bytes) -> bool:
    """For a student at `corpus=own` who has no file yet. Returns whether the page now uses it."""
    key = next(key for key in student.widgets if key.startswith("corpus-upload"))
    file_id = await asyncio.to_thread(put, port, student.session, content)
    sent = {"uploaded_file_info": [{"file_id": file_id, "name": "data.csv", "size": len(content)}]}
    await student.rerun(student.state(key, file_uploader_state_value=sent))
    return not any(key.startswith("corpus-upload") for key in student.widgets)


async def lesson(port: int, content: bytes) -> int:
    """A class arrives, some of it uploads at the same moment, and all leave. Returns how many were taken."""
    async with AsyncExitStack() as room:
        students = [
            await room.enter_async_context(arrive(port, "buckets", "corpus=own")) for _ in range(STUDENTS)
        ]
        return sum(await asyncio.gather(*(upload(each, port, content) for each in students[:UPLOADERS])))


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "data.csv"), "CSV", 400_000)
        content = path.read_bytes()[: 25 * MB - 1000].rpartition(b"\n")[0]
    with serve(env={"LOOPLAB_OFFLINE": "1"}) as server:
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
                    f"25 MB uploads taken, of {UPLOADERS} at once; the rest are told why not", taken, least=1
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
