# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""run_scripts.py PYTHON PREFIX: does the copies and script calls of pmu-events/Build at once.

The input is the output of "make -n --trace". PYTHON is make's variable, which may be empty.
Temporary files start with PREFIX. PMUTAB_WORKERS is the number of calls that may run together.

Linux's metric scripts spend most of their time in LoadEvents() of metric.py, which reads the whole
architecture each time. Here each file is read once, which is why metric.py must be a release's.
Each call runs in a forked copy of this process, and sees no other call's state. Whatever is
unusual, or fails, or writes to standard error is left undone, for make to run by its own rule.
"""

import argparse
import atexit
import gc
import glob
import importlib
import io
import os
import re
import signal
import sys
import types
from typing import IO, Any, Dict, Iterator, List, NamedTuple, Optional, Set, Tuple

SCRIPTS = "pmu-events"
TREE = "pmu-events/arch"
SHEBANG = b"#!/usr/bin/env python3\n"
FILE_TYPES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)

TRACE = re.compile(r"\S+: (?:update )?target '(.*?)' (?:due to|does not exist)")
PLAIN_WORD = re.compile(r"[\w./+,@%-]+")


class Step(NamedTuple):
    target: str
    words: List[str]  # the script and its arguments, or the file to copy


def read_recipes(lines: IO[str]) -> Iterator[Tuple[str, List[str]]]:
    """Gives each target whose recipe is one command, mkdir aside, with that command's words."""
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
    if os.path.dirname(script) != SCRIPTS or not os.path.isfile(script):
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


class Model(NamedTuple):
    """What LoadEvents() leaves in the globals of metric.py."""

    pmus: Set[str]
    events: Set[str]
    experimental: Set[str]
    events_of_all_models: Set[str]


def load_models(metric: Any, folders: List[str]) -> Dict[str, Model]:
    """Calls LoadEvents() for each folder, and keeps its walk out of the others."""
    models = {}
    everything: Dict[str, Set[str]] = {}
    real_walk = os.walk

    def walk(top: str) -> Iterator[Tuple[str, List[str], List[str]]]:
        if not everything[os.path.realpath(top)]:
            yield from (item for item in real_walk(top) if os.path.realpath(item[0]) not in folders)

    vars(os)["walk"] = walk
    for folder in folders:
        siblings = everything.setdefault(os.path.dirname(folder), set())
        metric.all_pmus, metric.experimental_events = set(), set()
        metric.LoadEvents(folder + "/")
        siblings |= metric.all_events_all_models
        models[folder] = Model(
            metric.all_pmus, metric.all_events, metric.experimental_events, siblings
        )
    vars(os)["walk"] = real_walk
    return models


def share_models(calls: List[Step]) -> None:
    """Imports metric.py, with a LoadEvents() that has its answer ready for the calls' models."""
    metric: Any = importlib.import_module("metric")
    folders = {
        os.path.realpath(TREE + os.path.dirname(call.target.rpartition(TREE)[2]))
        for call in calls
        if os.path.basename(call.target).startswith("extra-") and hasattr(metric, "LoadEvents")
    }
    if not folders:
        return
    models = load_models(metric, sorted(folders))
    real_load_events = importlib.reload(metric).LoadEvents

    def load_events(directory: str) -> None:
        # The script may change the sets that it gets, so only its first call has the short way.
        first = directory.endswith("/") and not metric.all_events
        model = models.get(os.path.realpath(directory)) if first else None
        if model is None:
            real_load_events(directory)
            return
        metric.all_pmus |= model.pmus
        metric.experimental_events |= model.experimental
        metric.all_events = model.events
        metric.all_events_all_models = model.events_of_all_models

    metric.LoadEvents = load_events


def prepare_interpreter(calls: List[Step]) -> None:
    """Does once what each call would do. Any exception leaves all calls to make."""
    argparse.ArgumentParser().parse_args([])
    if any(os.path.exists(f"{SCRIPTS}/{name}.py") for name in sys.modules):
        raise ImportError("a script would get the tree's module in place of Python's")
    sys.path[0] = os.path.realpath(SCRIPTS)
    # perf's rule empties its target first, and a script reads the folder that it is in.
    for call in calls:
        if os.path.exists(call.target):
            os.unlink(call.target)
    share_models(calls)


def compile_script(script: str) -> Optional[types.CodeType]:
    try:
        with open(script, "rb") as file:
            return compile(file.read(), os.path.abspath(script), "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return None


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
        while self.running:
            self.finish_one()
        for path in glob.glob(glob.escape(self.scratch) + "-*"):
            os.unlink(path)


def end_quickly() -> None:
    """Python's own way out frees every object, which takes as long as the call itself."""
    files = [item for item in gc.get_objects() if type(item) in FILE_TYPES]
    for file in [*files, sys.stdout, sys.stderr]:
        if not file.closed:
            file.flush()
    os._exit(0)


def become(call: Step, code: types.CodeType) -> None:
    """Goes on as "python SCRIPT ARGUMENTS" would. It returns only if the script has succeeded."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    # This runs last, after the script's threads and its own exit functions.
    atexit.register(end_quickly)
    # The old one was made for another file, and remembers things about it.
    encoding, errors = sys.stdout.encoding, sys.stdout.errors
    sys.stdout = open(1, "w", encoding=encoding, errors=errors, closefd=False)
    sys.argv = call.words
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = code.co_filename
    try:
        exec(code, vars(module))
    except BaseException as ending:
        if not isinstance(ending, SystemExit) or ending.code not in (None, 0):
            os._exit(1)


def main() -> None:
    copies, calls = plan(sys.stdin, sys.argv[1].split())
    workers = int(os.environ.pop("PMUTAB_WORKERS"))
    # These end the calls that are running, and then we clear up and start no more.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    runner, parent = Runner(sys.argv[2]), os.getpid()
    try:
        for step in copies:
            runner.copy(step, runner.time_of(len(calls)))
        if not calls:
            return
        gc.disable()
        prepare_interpreter(calls)
        codes = {script: compile_script(script) for script in {call.words[0] for call in calls}}
        # The collector would write to every object, and so copy the pages that the calls share.
        if sys.version_info >= (3, 7):
            gc.freeze()
        gc.enable()

        for number, call in enumerate(calls):
            code = codes[call.words[0]]
            if len(runner.running) == workers:
                runner.finish_one()
            if signal.sigpending():
                break
            if code and runner.start(number, call):
                become(call, code)
                return
    except Exception:
        # make meets the same trouble by its own rules, and says what it is.
        sys.exit(1)
    finally:
        if os.getpid() == parent:
            runner.clean_up()


if __name__ == "__main__":
    main()
