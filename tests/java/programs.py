"""Java programs, which hold a snippet exactly as the Code tab shows it, and how they are compiled and run."""

import json
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
# Offline, DJL can't fetch a native library, and takes the one in Maven's jar. It reports no usage either.
DJL_OFFLINE = {"DJL_OFFLINE": "true", "OPT_OUT_TRACKING": "true"}


@dataclass(frozen=True, eq=False)
class Program:
    """Imports and statements. `before` makes what `code` leaves to its reader, and `after` keeps results.

    `Runner.keep(name, value)` adds to the list that the test gets as `kept[name]`.
    """

    library: str
    code: str
    before: str = ""
    after: str = ""
    files: Mapping[str, str] = field(default_factory=dict)

    def source(self, name):
        # Only the snippet's own imports are in force, so that a missing one fails to compile.
        lines = self.code.splitlines()
        imports = [line for line in lines if line.startswith("import ")]
        statements = [line for line in lines if line not in imports]
        opening = f"public class {name} {{ public static void run() throws Exception {{"
        return "\n".join([*imports, opening, self.before, *statements, self.after, "}}"])


def each(make, cases):
    """Parametrizes a test with each `case` and its program, whose results are the fixture `kept`."""
    return pytest.mark.parametrize(
        ("case", "program"), [pytest.param(case, make(case), id=str(case)[:120]) for case in cases]
    )


def running(program):
    """As `each`, for one program."""
    return pytest.mark.parametrize("program", [program], ids=[program.library])


def java_of(snippets):
    (snippet,) = (snippet for snippet in snippets if snippet.language == "java")
    return snippet


def strings(values):
    return f"java.util.List.of({', '.join(map(json.dumps, values))})"


def as_text(words, matrix):
    """Word vectors in GloVe's text format."""
    return "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, matrix, strict=True))


def as_kernel(weights, width, words_down):
    """A Deeplearning4j convolution's weights as the engine's [F, V, K]. `words_down` is None in 1D."""
    if words_down is None:  # Convolution1DLayer reports [F, V, K, 1], but reads the same memory as [K, V, F]
        return weights.reshape(width, -1, len(weights)).T
    return (weights.mT if words_down else weights)[:, 0]


def _call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200, **options)
    if done.returncode:
        pytest.fail(f"{command[0]} failed:\n{done.stdout[-4000:]}{done.stderr[:4000]}", pytrace=False)


def _with_arrays(read):
    return np.reshape(read["cells"], read["shape"]) if read.keys() == {"shape", "cells"} else read


def run_all(programs, folder, natives):
    """What each program kept, from one compilation and one JVM a library. `natives` caches unpacked jars."""
    listing = folder / "classpath"
    _call("mvn", "-B", "-q", "dependency:build-classpath", f"-Dmdep.outputFile={listing}", cwd=HERE)
    classpath = os.pathsep.join([str(folder), listing.read_text()])
    named = {f"Program{number}": program for number, program in enumerate(programs)}
    for name, program in named.items():
        (folder / name).mkdir()
        for file, text in {f"../{name}.java": program.source(name), **program.files}.items():
            (folder / name / file).write_text(text, encoding="utf-8")
    sources = [*HERE.glob("*.java"), *folder.glob("*.java")]
    _call("javac", "-encoding", "UTF-8", "-proc:none", "-cp", classpath, "-d", folder, *sources)
    environment = os.environ | DJL_OFFLINE | {"DJL_CACHE_DIR": str(natives), "OMP_NUM_THREADS": "1"}
    flags = [
        "-XX:TieredStopAtLevel=1",  # the programs are too short for the slower compiler to pay
        "-Dfile.encoding=UTF-8",
        "-Dai.djl.default_engine=PyTorch",
        f"-Dorg.bytedeco.javacpp.cachedir={natives}",
    ]
    for library in sorted({program.library for program in programs}):
        names = [name for name, program in named.items() if program.library == library]
        _call("java", *flags, "-cp", classpath, "Runner", *names, cwd=folder, env=environment)
    return {
        program: json.loads((folder / f"{name}.json").read_bytes(), object_hook=_with_arrays)
        for name, program in named.items()
    }
