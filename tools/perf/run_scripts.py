# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
"""run_scripts.py PYTHON PREFIX: does the copies and script calls of pmu-events/Build at once.

The input is the output of "make -np --trace". PYTHON is make's variable, which may be empty.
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
import marshal
import os
import re
import signal
import sys
import threading
import types
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Set, Tuple

SCRIPTS = "pmu-events"
TREE = "pmu-events/arch"
SHEBANG = b"#!/usr/bin/env python3\n"
FILE_TYPES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)

TRACE = re.compile(r"\S+: (?:update )?target '(.*?)' (?:due to|does not exist)")
MKDIR = re.compile(r"mkdir -p \S+")
PLAIN_WORD = re.compile(r"[\w./+,@%-]+")


class Step(NamedTuple):
    target: str
    words: List[str]  # the script and its arguments, or the file to copy


class DryRun:
    """What make would do."""

    def __init__(self, text: str) -> None:
        trace, _, database = text.partition("# Make data base")
        # For each target that is out of date, in order: the words of each command but mkdir.
        self.recipes: Dict[str, List[List[str]]] = {}
        commands: List[List[str]] = []
        for line in trace.splitlines():
            target = TRACE.match(line)
            if target:
                commands = self.recipes.setdefault(target.group(1), [])
            elif line and not line.startswith("#") and not MKDIR.fullmatch(line.strip()):
                commands.append(line.split())
        # A variable that is set for one target shows here too, as words that name no file.
        self.prerequisites: Dict[str, List[str]] = {}
        for name, words in re.findall(r"^([^\s#:]+\.json):(.*)", database, re.MULTILINE):
            self.prerequisites.setdefault(name, []).extend(words.replace("|", " ").split())

    def is_ready(self, target: str, copied: Set[str]) -> bool:
        """Whether nothing but copies has to be made before it."""
        return target in self.prerequisites and all(
            name in copied or (os.path.exists(name) and name not in self.recipes)
            for name in self.prerequisites[target]
        )


def runs_under_this_python(script: str, python: List[str]) -> bool:
    if os.path.dirname(script) != SCRIPTS or not os.path.isfile(script):
        return False
    with open(script, "rb") as file:
        return bool(python) or (os.access(script, os.X_OK) and file.readline() == SHEBANG)


def plan(dry_run: DryRun, python: List[str]) -> Tuple[List[Step], List[Step]]:
    """Returns the copies and the calls."""
    copies, calls = [], []
    for target, commands in dry_run.recipes.items():
        if len(commands) != 1 or TREE not in target:
            continue
        words = commands[0]
        arguments = words[len(python) : -2]
        source = TREE + target.rpartition(TREE)[2]
        if words == ["cp", source, target] and source not in dry_run.recipes:
            copies.append(Step(target, [source]))
        elif (
            arguments
            and words == [*python, *arguments, ">", target]
            and all(PLAIN_WORD.fullmatch(word) for word in arguments)
            and runs_under_this_python(arguments[0], python)
        ):
            calls.append(Step(target, arguments))
    copied = {step.target for step in copies}
    return copies, [call for call in calls if dry_run.is_ready(call.target, copied)]


# What LoadEvents() leaves in all_pmus, all_events and experimental_events, and what else it puts in
# all_events_all_models.
Model = Tuple[Set[str], Set[str], Set[str], Set[str]]


def model_folders(metric: Any, calls: List[Step]) -> List[str]:
    return sorted(
        {
            os.path.realpath(TREE + os.path.dirname(call.target.rpartition(TREE)[2]))
            for call in calls
            if os.path.basename(call.target).startswith("extra-") and hasattr(metric, "LoadEvents")
        }
    )


def load_models(metric: Any, share: List[str], folders: List[str]) -> Dict[str, Model]:
    """Calls LoadEvents() for a share of the folders, and keeps its walk out of all of them."""
    models = {}
    walked: Set[str] = set()

    def walk(top: str) -> Iterator[Tuple[str, List[str], List[str]]]:
        if os.path.realpath(top) not in walked:
            walked.add(os.path.realpath(top))
            yield from (item for item in os.walk(top) if os.path.realpath(item[0]) not in folders)

    # Only metric.py may see the change: before Python 3.9, os.walk() calls itself by that name.
    metric.os = types.SimpleNamespace(**{**vars(os), "walk": walk})
    for folder in share:
        metric.all_pmus, metric.experimental_events = set(), set()
        metric.LoadEvents(folder + "/")
        others = metric.all_events_all_models - metric.all_events
        models[folder] = (metric.all_pmus, metric.all_events, metric.experimental_events, others)
    return models


def share_models(metric: Any, models: Dict[str, Model]) -> None:
    """Gives metric.py a LoadEvents() that has its answer ready for these models."""
    real_load_events = metric.LoadEvents
    architectures: Dict[str, Set[str]] = {}
    for folder, (_, events, _, others) in models.items():
        architectures.setdefault(os.path.dirname(folder), set()).update(events, others)

    def load_events(directory: str) -> None:
        # The script may change the sets that it gets, so only its first call has the short way.
        folder = os.path.realpath(directory)
        if not directory.endswith("/") or metric.all_events or folder not in models:
            real_load_events(directory)
            return
        pmus, metric.all_events, experimental, _ = models[folder]
        metric.all_pmus |= pmus
        metric.experimental_events |= experimental
        metric.all_events_all_models = architectures[os.path.dirname(folder)]

    metric.LoadEvents = load_events


def fill_caches(metric: Any) -> None:
    """Compiles the regular expressions that each call would need."""
    parser = argparse.ArgumentParser()
    parser.add_argument("-option", action="store_true")
    parser.add_argument("model")
    parser.add_argument("tree")
    parser.parse_args(["-option", "model", "tree"])
    sample = metric.Metric("name", "text", metric.Event("event"), "100%")
    metric.JsonEncodeMetric(metric.MetricGroup("", [sample]))


def import_metric() -> Any:
    if any(os.path.exists(f"{SCRIPTS}/{name}.py") for name in sys.modules):
        raise ImportError("a script would get the tree's module in place of Python's")
    sys.path[0] = os.path.realpath(SCRIPTS)
    return importlib.import_module("metric")


def compile_script(script: str) -> Optional[types.CodeType]:
    try:
        with open(script, "rb") as file:
            code: types.CodeType = compile(file.read(), os.path.abspath(script), "exec")
    except (SyntaxError, ValueError):
        return None
    return code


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
        self.running: Dict[int, Tuple[Output, Output]] = {}
        self.started = 0
        # Every file gets this time, so that an edit made while we run still looks newer.
        clock = Output("", f"{self.scratch}-clock.d")
        with clock.file:
            self.started_ns = os.fstat(clock.file.fileno()).st_mtime_ns

    def copy(self, step: Step) -> None:
        with open(step.words[0], "rb") as source:
            mode = os.fstat(source.fileno()).st_mode & 0o777
            output = Output(step.target, f"{self.scratch}-copy-{os.getpid()}.d", mode)
            output.file.write(source.read())
        output.commit(self.started_ns)

    def start(self, target: str) -> bool:
        """Returns True in the child, whose standard output becomes the target."""
        self.started += 1
        out = Output(target, f"{self.scratch}-{self.started}.d")
        errors = Output("", f"{self.scratch}-{self.started}-errors.d")
        child = os.fork()
        if child:
            self.running[child] = (out, errors)
        else:
            os.dup2(out.file.fileno(), 1)
            os.dup2(errors.file.fileno(), 2)
        return not child

    def finish_one(self) -> None:
        child, status = os.wait()
        out, errors = self.running.pop(child)
        with out.file, errors.file:
            if status == 0 and os.path.getsize(errors.path) == 0:
                out.commit(self.started_ns)

    def finish_all(self) -> None:
        while self.running:
            self.finish_one()

    def clean_up(self) -> None:
        self.finish_all()
        for path in glob.glob(glob.escape(self.scratch) + "-*"):
            os.unlink(path)


def copy_and_load(
    runner: Runner, workers: int, copies: List[Step], metric: Any, folders: List[str]
) -> Dict[str, Model]:
    """Does both in children, which also keeps the parsed JSON out of the calls' memory."""
    results = [f"{runner.scratch}-models-{i}.d" for i in range(min(workers, len(folders) + 1))]
    for i, result in enumerate(results):
        if runner.start(result):
            for step in copies[i :: len(results)]:
                runner.copy(step)
            with open(1, "wb") as file:
                marshal.dump(load_models(metric, folders[i :: len(results)], folders), file)
            os._exit(0)
    runner.finish_all()
    models = {}
    for result in results:
        with open(result, "rb") as file:
            models.update(marshal.loads(file.read()))
    return models


def end_quickly() -> None:
    """Python's own way out frees every object, which takes as long as the call itself."""
    files = [item for item in gc.get_objects() if type(item) in FILE_TYPES]
    for file in [*files, sys.stdout, sys.stderr]:
        if not file.closed:
            file.flush()
    os._exit(0)


def become(call: Step, code: types.CodeType) -> None:
    """Goes on as "python SCRIPT ARGUMENTS" would. It returns only to wait for threads."""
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
    # Even the start of Python's way out frees much, and so copies shared pages.
    if threading.active_count() == 1:
        atexit._run_exitfuncs()


def main() -> None:
    workers = int(os.environ.pop("PMUTAB_WORKERS"))
    # These end the calls that are running, and then we clear up and start no more.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    runner, parent = Runner(sys.argv[2]), os.getpid()
    gc.disable()
    try:
        # This much is done while make is still at its dry run.
        metric = import_metric()
        if hasattr(metric, "LoadEvents"):
            fill_caches(metric)
        copies, calls = plan(DryRun(sys.stdin.read()), sys.argv[1].split())

        # perf's rule empties its target first, and a script reads the folder that it is in.
        for call in calls:
            if os.path.exists(call.target):
                os.unlink(call.target)
        models = copy_and_load(runner, workers, copies, metric, model_folders(metric, calls))
        if models:
            share_models(metric, models)
        codes = {script: compile_script(script) for script in {call.words[0] for call in calls}}
        # The collector would write to every object, and so copy the pages that the calls share.
        if sys.version_info >= (3, 7):
            gc.freeze()
        gc.enable()

        for call in calls:
            code = codes[call.words[0]]
            if len(runner.running) == workers:
                runner.finish_one()
            if signal.sigpending():
                break
            if code and runner.start(call.target):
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
