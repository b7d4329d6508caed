# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""run_scripts.py PYTHON PREFIX: does the copies and script calls of pmu-events/Build at once.

The input is the output of "make -n --trace". PYTHON is make's variable, which may be empty.
Temporary files start with PREFIX. PMUTAB_WORKERS is the number of calls that may run together.

Linux's metric scripts spend most of their time parsing the same JSON. Here it is parsed once, and
each call runs in a forked copy of this process, so that no call sees another's state. Whatever is
unusual, or fails, or writes to standard error is left undone, and make then runs it by its own rule.
"""

import gc
import glob
import importlib
import importlib.machinery
import io
import json
import os
import re
import signal
import sys
import types
from typing import IO, Any, Dict, Iterator, List, NamedTuple, Optional, Tuple

TREE = "pmu-events/arch"
SHEBANG = b"#!/usr/bin/env python3\n"
# Importing these before the forks saves each call the time. Any other module works as well.
USUAL_MODULES = ("argparse", "ast", "decimal", "enum", "gettext", "locale", "math", "shutil")

TRACE = re.compile(r"\S+: (?:update )?target '(.*?)' (?:due to|does not exist)")
PLAIN_WORD = re.compile(r"[\w./+,@%-]+")

FileIdentity = Tuple[int, int, int, int, str]


class Step(NamedTuple):
    target: str
    words: List[str]  # the script and its arguments, or the file to copy


def read_recipes(lines: IO[str]) -> Iterator[Tuple[str, List[str]]]:
    """Gives each target whose recipe is one command, mkdir aside, with the words of that command."""
    recipes: List[Tuple[str, List[List[str]]]] = []
    for line in lines:
        trace = TRACE.match(line)
        if trace:
            recipes.append((trace.group(1), []))
        elif recipes and line.split() != ["mkdir", "-p", os.path.dirname(recipes[-1][0]) + "/"]:
            recipes[-1][1].append(line.split())
    for target, commands in recipes:
        if len(commands) == 1 and TREE in target:
            yield target, commands[0]


def runs_under_this_python(script: str, python: List[str]) -> bool:
    if os.path.dirname(script) != os.path.dirname(TREE) or not os.path.isfile(script):
        return False
    with open(script, "rb") as file:
        return bool(python) or (os.access(script, os.X_OK) and file.readline() == SHEBANG)


def plan(lines: IO[str], python: List[str]) -> Tuple[List[Step], List[Step]]:
    """Returns the copies and the calls, each in make's order."""
    copies, calls = [], []
    for target, words in read_recipes(lines):
        arguments = words[len(python) : -2]
        if len(words) == 3 and words == ["cp", words[1], target] and PLAIN_WORD.fullmatch(words[1]):
            copies.append(Step(target, [words[1]]))
        elif (
            arguments
            and words == [*python, *arguments, ">", target]
            and all(PLAIN_WORD.fullmatch(word) for word in arguments)
            and runs_under_this_python(arguments[0], python)
        ):
            calls.append(Step(target, arguments))
    return copies, calls


def identity(file: io.TextIOWrapper) -> FileIdentity:
    status = os.fstat(file.fileno())
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size, file.encoding


def share_json(calls: List[Step]) -> None:
    """Parses the architectures that the calls are for, and lets json.load() answer from that."""
    parsed: Dict[FileIdentity, Any] = {}
    real_load = json.load
    for arch in {call.target.rpartition(TREE)[2].split("/")[1] for call in calls}:
        for path in glob.glob(f"{TREE}/{arch}/**/*.json", recursive=True):
            try:
                with open(path) as file:
                    key = identity(file)
                    parsed[key] = real_load(file)
            except (OSError, ValueError):
                continue
    # This keeps a call from freeing the values one by one, which would cost more than it saves.
    keeper: List[Any] = [*parsed.values()]
    keeper.append(keeper)

    def load(fp: Any, **options: Any) -> Any:
        if not options and type(fp) is io.TextIOWrapper and fp.seekable() and fp.tell() == 0:
            # The caller may change the value, so each is given out only once.
            value = parsed.pop(identity(fp), None) if isinstance(fp.name, str) else None
            if value is not None:
                fp.seek(0, os.SEEK_END)
                return value
        return real_load(fp, **options)

    vars(json)["load"] = load


def share_code() -> Dict[str, types.CodeType]:
    """Compiles the scripts and their modules, and lets imports answer from that."""
    compiled = {}
    for path in glob.glob(os.path.abspath(f"{os.path.dirname(TREE)}/*.py")):
        name = os.path.basename(path)
        if name[: -len(".py")] in sys.modules:
            sys.exit(0)  # A fresh interpreter would import this file, and we have another.
        if name != "jevents.py":
            try:
                with open(path, "rb") as file:
                    compiled[path] = compile(file.read(), path, "exec", dont_inherit=True)
            except (OSError, SyntaxError, ValueError):
                continue

    class Loader(importlib.machinery.SourceFileLoader):
        def get_code(self, fullname: str) -> Optional[types.CodeType]:
            return compiled.get(self.path) or super().get_code(fullname)

    folder = os.path.realpath(os.path.dirname(TREE))
    finder = importlib.machinery.FileFinder(
        folder,
        (importlib.machinery.ExtensionFileLoader, importlib.machinery.EXTENSION_SUFFIXES),
        (Loader, importlib.machinery.SOURCE_SUFFIXES),
    )
    sys.path_importer_cache[folder] = finder
    sys.path[0] = folder
    return compiled


class Output:
    """A target while it is written. It gets its name only when it is whole."""

    def __init__(self, target: str, path: str, mode: int = 0o666) -> None:
        self.target, self.path = target, path
        self.file = open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb")

    def commit(self, time_ns: int) -> None:
        self.file.close()
        os.utime(self.path, ns=(time_ns, time_ns))
        os.makedirs(os.path.dirname(self.target), exist_ok=True)
        os.replace(self.path, self.target)


class Runner:
    def __init__(self, prefix: str) -> None:
        self.scratch = f"{prefix}-{os.getpid()}"
        self.running: Dict[int, Tuple[int, Output, Output]] = {}
        clock = Output("", f"{self.scratch}-clock.d")
        with clock.file:
            self.started_ns = os.fstat(clock.file.fileno()).st_mtime_ns

    def time_of(self, number: int) -> int:
        """Each call looks older than those before it, so make repeats one that depends on them."""
        return self.started_ns - 1000 * number

    def copy(self, step: Step, time_ns: int) -> None:
        with open(step.words[0], "rb") as source:
            mode = os.fstat(source.fileno()).st_mode & 0o777
            output = Output(step.target, f"{self.scratch}-copy.d", mode)
            output.file.write(source.read())
        output.commit(time_ns)

    def start(self, number: int, call: Step) -> bool:
        """Returns True in the child."""
        # perf's rule empties the target first, and a script may read the folder that it is in.
        if os.path.exists(call.target):
            os.unlink(call.target)
        out = Output(call.target, f"{self.scratch}-{number}.d")
        errors = Output("", f"{self.scratch}-{number}-errors.d")
        child = os.fork()
        if child:
            self.running[child] = (number, out, errors)
        else:
            os.dup2(out.file.fileno(), 1)
            os.dup2(errors.file.fileno(), 2)
        return not child

    def finish_one(self) -> None:
        child, status = os.wait()
        number, out, errors = self.running.pop(child)
        with out.file, errors.file:
            if status == 0 and os.path.getsize(errors.path) == 0:
                out.commit(self.time_of(number))

    def clean_up(self) -> None:
        for child in self.running:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        for path in glob.glob(glob.escape(self.scratch) + "-*"):
            os.unlink(path)


def become(call: Step, code: types.CodeType) -> None:
    """Goes on as "python SCRIPT ARGUMENTS" would. The interpreter then ends in its usual way."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    # The old one was made for another file, and remembers things about it.
    encoding, errors = sys.stdout.encoding, sys.stdout.errors
    sys.stdout = open(1, "w", encoding=encoding, errors=errors, closefd=False)
    sys.argv = call.words
    module = types.ModuleType("__main__")
    module.__file__ = code.co_filename
    sys.modules["__main__"] = module
    exec(code, vars(module))


def main() -> None:
    copies, calls = plan(sys.stdin, sys.argv[1].split())
    workers = int(os.environ.pop("PMUTAB_WORKERS"))
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(1))
    runner, parent = Runner(sys.argv[2]), os.getpid()
    try:
        for step in copies:
            runner.copy(step, runner.time_of(len(calls)))
        if not calls:
            return
        for name in USUAL_MODULES:
            importlib.import_module(name)
        gc.disable()
        compiled = share_code()
        share_json(calls)
        if sys.version_info >= (3, 7):
            gc.freeze()
        gc.enable()

        for index, call in enumerate(calls):
            code = compiled.get(os.path.abspath(call.words[0]))
            if len(runner.running) == workers:
                runner.finish_one()
            if code and runner.start(index, call):
                become(call, code)
                return
        while runner.running:
            runner.finish_one()
    except (OSError, KeyboardInterrupt):
        # make meets the same trouble, and says what it is.
        sys.exit(1)
    finally:
        if os.getpid() == parent:
            runner.clean_up()


if __name__ == "__main__":
    main()
