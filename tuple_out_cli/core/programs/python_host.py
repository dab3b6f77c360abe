"""A `py:` bot lives in this process, which is run by its path and imports none of the package.

It answers each line of JSON with one: first the order to load the file, and then each question.
"""

import atexit
import contextlib
import gc
import io
import json
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from numbers import Integral
from pathlib import Path
from types import FrameType, ModuleType
from typing import IO, Any, NoReturn

import msgspec

Json = dict[str, Any]
_HOOKS = {"start_game": 0, "end_game": 1}  # Each has so many arguments.
_LISTS = (list, tuple)
_LINES_SHOWN = 3
_LONGEST_TEXT = 2000
_NO_RETURN = """It came to its end without a move. Printing one is not enough. Every way
through it must end in `return []` to stop, or in a list of dice to re-roll,
such as `return view["free"]`.
"""


class Seeder:
    """This seeds every usual source of chance from the game's key, so that games repeat."""

    def __init__(self) -> None:
        self._key = 0
        self._seeds = random.Random(0)  # These are for generators that the bot makes unseeded.
        self._unused_key: int | None = None
        seed = random.Random.seed

        def seed_or_draw(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:
                a = self._draw_seed(128)
            seed(generator, a, version)

        random.Random.seed = seed_or_draw  # type: ignore[method-assign, assignment]
        sys.meta_path.insert(0, self)
        random.seed(0)

    def start_game(self, key: int) -> None:
        self._key = key
        self._unused_key = key
        random.seed(key)
        numpy_random = sys.modules.get("numpy.random")
        if numpy_random is not None:
            self._seed_numpy(numpy_random)

    def _draw_seed(self, bits: int) -> int:
        if self._unused_key is not None:
            self._seeds.seed(self._unused_key + 1)
            self._unused_key = None
        return self._seeds.getrandbits(bits)

    def _seed_numpy(self, numpy_random: ModuleType) -> None:
        numpy_random.bit_generator.randbits = self._draw_seed
        numpy_random.seed(divmod(self._key, 2**32))

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        """Seed NumPy the moment that it is imported, which may be in the middle of a game."""
        if name != "numpy.random":
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            execute(module)
            self._seed_numpy(module)

        loader.exec_module = execute_and_seed
        return spec


class NarrowView(Json):
    """A bot with LOOKS_AT is shown this. To ask for any other key is a fault, even with `get`."""

    def __init__(self, shown: Json, named: Any) -> None:
        super().__init__(shown)
        self._named = named
        self.fault: LookupError | None = None
        self.was_listed = False  # Every way of copying a dict starts by listing its keys.

    def refuse(self, key: object) -> NoReturn:
        self.fault = LookupError(f'Add "{key}" to LOOKS_AT: the bot is shown no other key.')
        raise self.fault

    def __contains__(self, key: object) -> bool:
        if key not in self._named:
            self.refuse(key)
        return super().__contains__(key)

    def __missing__(self, key: str) -> NoReturn:
        self.__contains__(key)
        raise KeyError(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401 - `in` checks the key

    def pop(self, key: str, *default: Any) -> Any:
        self.__contains__(key)
        return super().pop(key, *default)

    def setdefault(self, key: str, default: Any = None) -> Any:
        self.__contains__(key)
        return super().setdefault(key, default)

    def __iter__(self) -> Iterator[str]:
        self.was_listed = True
        return super().__iter__()

    def keys(self) -> Any:
        self.was_listed = True
        return super().keys()

    def items(self) -> Any:
        self.was_listed = True
        return super().items()


class _Tripwire(str):
    """This stands for a key that a bot did not name. Even a copy of its dict notices a look-up."""

    view: NarrowView
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if other is not self and str.__eq__(self, other) is True:
            self.view.refuse(self)
        return other is self

    def __deepcopy__(self, _: object) -> "_Tripwire":
        return self


def choose_narrowly(
    choose: Callable[[Json], object], named: Any, shown: Json, every_key: Iterable[str]
) -> object:
    """Ask a bot that names its keys. If it hid a fault, it would play unlike its author meant."""
    unspoiled = msgspec.json.encode(shown)
    view = NarrowView(shown, named)
    try:
        answer = choose(view)
        if view.was_listed:
            # A copy is a plain dict, so the bot is asked again, only to see what it looks up there.
            wired = msgspec.json.decode(unspoiled)
            for key in sorted(set(every_key).difference(named)):
                wire = _Tripwire(key)
                wire.view = view
                wired[wire] = None
            with contextlib.suppress(Exception):
                choose(wired)
        return answer
    finally:
        if view.fault:
            raise view.fault


class Host:
    """This loads the bot's file, and puts each question to it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seeder = Seeder()
        self._choose: Callable[..., object] | None = None
        self._start_of_choose = ""
        self._shares = False
        self._random: object = None
        self._hooks: dict[str, Any] = {}

    def reply(self, message: Json) -> Json:
        try:
            if self._choose:
                return self._ask(message)
            return self._load(message)
        except BaseException as error:
            return {"fault": "crashed", "details": _explain(error) + self._advice(error)}

    def _advice(self, error: BaseException) -> str:
        """Say how to open a file that was looked for in the working folder, and not the bot's."""
        if not (isinstance(error, FileNotFoundError) and isinstance(error.filename, str)):
            return ""
        if not os.path.exists(self._path.parent / error.filename):  # noqa: PTH110 - never raises
            return ""
        return _safe(
            "The bot is run from another folder. To open a file beside it, write:\n"
            "  from pathlib import Path\n"
            f"  open(Path(__file__).parent / {error.filename!r})"
        )

    def _load(self, message: Json) -> Json:
        self._shares = message["shares"]
        # These go behind the libraries, so that a classmate's random.py does no harm.
        sys.path += [str(self._path.resolve().parent), *message["paths"]]
        loader = SourceFileLoader("tuple_out_bot", str(self._path))
        module = module_from_spec(ModuleSpec(loader.name, loader))
        module.__file__ = loader.path
        sys.modules[module.__name__] = module  # Dataclasses look their module up.
        exec(compile(self._path.read_bytes(), self._path, "exec"), vars(module))
        self._choose = getattr(module, "choose", None)
        if not callable(self._choose):
            return {"fault": "has no function choose(view)", "details": _why_no_choose(module)}
        self._start_of_choose = _start_of(self._choose)
        for name, arguments in _HOOKS.items():
            hook = getattr(module, name, None)
            if _takes(hook, arguments):
                self._hooks[name] = hook
        promise = _sendable(getattr(module, "LOOKS_AT", None))
        if promise is not None:
            self._choose = partial(
                choose_narrowly, self._choose, promise, every_key=message["every_key"]
            )
        return {"hooks": list(self._hooks), "promise": promise}

    def _ask(self, message: Json) -> Json:
        assert self._choose is not None
        if "key" in message:
            self._seeder.start_game(message["key"])
        if "random" in message:
            version, words, spare = message["random"]
            random.setstate((version, tuple(words), spare))
        if self._shares and len(message) > 1:  # Otherwise it is as the last question left it.
            self._random = random.getstate()
        reply = {}
        if "choose" in message:
            answer = self._choose(*message["choose"])
            reply = _plain(answer)
            if answer is None:
                reply["fault"] = "answered None, which is not a list"
                reply["details"] = self._start_of_choose + _NO_RETURN
        else:
            for name in self._hooks.keys() & message.keys():
                self._hooks[name](*message[name])
        if self._shares:
            after = random.getstate()
            if after != self._random:
                self._random = after
                reply["random"] = after
        return reply


def _takes(function: Any, arguments: int) -> bool:
    """Say whether this takes so many arguments, to tell a hook from a helper of that name."""
    if not callable(function):
        return False
    import inspect

    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True


def _sendable(promise: object) -> object:
    """Give LOOKS_AT as JSON can carry it. The parent says what is wrong with it."""
    if promise is None:
        return None
    if isinstance(promise, list | tuple | set | frozenset):
        return [_safe(str(key)) for key in promise]
    return _safe(str(promise))


def _plain(answer: Any) -> Json:
    if hasattr(answer, "tolist"):  # This is one of NumPy's arrays.
        answer = answer.tolist()
    if isinstance(answer, _LISTS) and len(answer) < 100 and all(map(_is_whole, answer)):
        return {"move": list(map(int, answer))}
    try:
        return {"other": _safe(repr(answer))}
    except Exception:  # The answer is the user's object, and may not even print.
        return {"other": f"a {type(answer).__name__}"}


def _is_whole(value: Any) -> bool:
    is_integer = type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))
    return is_integer and abs(int(value)) < 2**31


def _safe(text: str) -> str:
    return text[:_LONGEST_TEXT].encode(errors="replace").decode()


def _explain(error: BaseException) -> str:
    """Give the last lines of the user's own files that led to the error, and the error."""
    cause = "".join(traceback.format_exception_only(error))
    return _safe(_own_lines(traceback.extract_tb(error.__traceback__)) + cause)


def _own_lines(frames: Iterable[traceback.FrameSummary]) -> str:
    libraries = (__file__, "<", str(Path(os.__file__).parent))
    lines = [
        f"{frame.filename}, line {frame.lineno}: {frame.line}\n"
        for frame in frames
        if not frame.filename.startswith(libraries) and "site-packages" not in frame.filename
    ]
    return "".join(lines[-_LINES_SHOWN:])


def _start_of(function: object) -> str:
    code = getattr(function, "__code__", None)
    if code is None:
        return ""
    return _safe(_own_lines([traceback.FrameSummary(code.co_filename, code.co_firstlineno, "")]))


def _why_no_choose(module: ModuleType) -> str:
    """Point to the function whose name is nearest."""
    import difflib

    functions = {name.lower(): each for name, each in vars(module).items() if _start_of(each)}
    nearest = difflib.get_close_matches("choose", functions, n=1, cutoff=0)
    where = _start_of(functions[nearest[0]]) if nearest else ""
    return where + "Write `def choose(view):` in small letters, at the very start of a line.\n"


def _tell_where(answers: IO[bytes], _: int, frame: FrameType | None) -> None:
    """Say which line the bot has reached, when its time is up. Raising could be caught by it."""
    where = _own_lines(traceback.extract_stack(frame))
    if where:
        details = _safe(f"It was still at work here:\n{where}")
        answers.write(msgspec.json.encode({"details": details}) + b"\n")
        answers.flush()
    os._exit(1)


def _follow_parent() -> None:
    """End when the parent does. A bot that is stuck would never notice that its input has ended."""
    if sys.platform != "win32":  # On Windows, the job that holds it ends with its parent.
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(0.5)
        os.killpg(0, signal.SIGKILL)


def _leave() -> None:
    """End as Python would, but without waiting for threads that the bot left running."""
    if any(not thread.daemon for thread in threading.enumerate()[1:]):
        atexit._run_exitfuncs()
        for item in gc.get_objects():
            if isinstance(item, io.IOBase):
                with contextlib.suppress(Exception):
                    item.flush()
        os._exit(0)


def main() -> None:
    # The bot gets no input, and all that it prints goes to standard error.
    questions = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_follow_parent, daemon=True).start()
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, partial(_tell_where, answers))
    sys.argv = sys.argv[1:]
    host = Host(Path(sys.argv[0]))
    pid = os.getpid()
    # The first line holds paths, whose odd bytes only the slower decoder takes.
    decode: Callable[[bytes], Json] = json.loads
    quick_decode = msgspec.json.Decoder().decode
    encode = msgspec.json.Encoder().encode
    for line in questions:
        reply = host.reply(decode(line))
        decode = quick_decode
        if os.getpid() != pid:  # A copy that the bot forked has no say.
            os._exit(0)
        answers.write(encode(reply) + b"\n")
        answers.flush()
    _leave()


if __name__ == "__main__":
    main()
