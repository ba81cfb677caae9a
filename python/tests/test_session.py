"""Sessions: definitions, errors, limits, threads and signals."""

import _thread
import doctest
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import couplet
from couplet import Session

ROOT = Path(__file__).parents[2]
COMMAND = Path(sysconfig.get_path("scripts"), "couplet")
HARD = "strong(mnk(9, 9, 5))"
ENDLESS = [f"winner({HARD})", "sum(n % 7 for n in 1..10^18)", "sweep(1..10^18, n -> n > 0)"]


@pytest.mark.parametrize("page", ["README.md", "python/README.md", "docs/python.md"])
def test_the_examples_print_what_the_page_says(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.failed == 0 < results.attempted


def test_two_sessions_share_no_definitions(c: Session) -> None:
    other = Session()
    c.eval("let x = 1; fn gcd(a, b) = 0")
    other["y"] = 2
    assert "x" not in other and "y" not in c and list(other.definitions()) == ["y"]
    assert (c.call("gcd", 4, 6), other.call("gcd", 4, 6)) == (0, 2)
    with pytest.raises(KeyError):
        other["x"]


def test_an_error_is_located_and_loses_nothing(c: Session) -> None:
    with pytest.raises(couplet.Error) as caught:
        c.eval("let x = 1\nwiner(x)")
    error = caught.value
    assert not isinstance(error, couplet.Unknown)
    assert (error.message, error.hint, error.line) == ("`winer` is not defined", "did you mean `winner`?", 2)
    assert "winer(x)" in str(error) and c["x"] == 1


def test_arguments_that_do_not_fit_are_errors(c: Session) -> None:
    with pytest.raises(couplet.Error, match="did you mean `modulo`"):
        c.call("differences", [1], modlo=2)
    with pytest.raises(couplet.Error, match="expected a function"):
        c.call("tictactoe")


def test_unknown_is_never_no(c: Session) -> None:
    answer = c.eval(f"solve({HARD}, timeout: 0.05)")
    assert answer.known is False and "winner" not in answer._asdict()
    with pytest.raises(couplet.Unknown):
        getattr(answer, "winner", None)
    with pytest.raises(couplet.Unknown):
        c.eval(f"winner({HARD}, timeout: 0.05)")


def test_limits_bound_each_call() -> None:
    hurried = Session(timeout=0.2)
    with pytest.raises(couplet.Unknown, match=r"Session\(timeout="):
        hurried.eval(ENDLESS[1])
    assert hurried.eval("1 + 1") == 2
    with pytest.raises(couplet.Unknown, match="memory"):
        Session(memory=2**20).eval("count(list(1..10^7))")
    with pytest.raises(ValueError, match="timeout"):
        Session(timeout=0)


@pytest.mark.parametrize(
    "code", ["1..30_000_000", 'let text = join(["a" for _ in 1..10^5], ""); [text for _ in 1..10^4]']
)
def test_a_conversion_obeys_the_limit_on_memory(code: str) -> None:
    script = f"import couplet\ntry: couplet.Session(memory=200 << 20).eval({code!r})\nexcept couplet.Unknown: exit(7)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 7


@pytest.mark.parametrize(
    "work",
    [
        'threading.Thread(target=c.eval, args=["for n in 1..10^12 { print(n) }"], daemon=True).start(); time.sleep(1)',
        'threading.stack_size(256 << 10); threading.Thread(target=lambda: c.call("count", c.eval(DEEP))).start()',
    ],
)
def test_threads_cannot_crash_the_process(work: str) -> None:
    opening = "import couplet, threading, time; c = couplet.Session(); DEEP = 'fold(1..490, [], (xs, _) -> [xs])'"
    ran = subprocess.run([sys.executable, "-c", f"{opening}\n{work}"], capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_output_goes_to_pythons_streams(c: Session, capsys: pytest.CaptureFixture[str]) -> None:
    assert c.eval('print("Δ"); 1; trace(2)') == 2
    c.run("3")
    assert tuple(capsys.readouterr()) == ("Δ\n1\n3\n", "2\n")


def test_libraries_are_found_and_files_reloaded(tmp_path: Path) -> None:
    library = tmp_path / "mine.cpl"
    library.write_text("fn f(x, by: 1) = x + by")
    c = Session(path=tmp_path)
    c.eval("use mine as m")
    assert c.call("m.f", 1, by=5) == 6
    c.load(library)
    library.write_text("fn g() = 7")
    c.reload()
    assert "f" not in c and c.call("g") == c.call("m.g") == 7


@pytest.mark.parametrize("code", ENDLESS)
@pytest.mark.parametrize("how", ["signal", "interrupt_main", "method"])
def test_an_interrupt_keeps_the_session(code: str, how: str) -> None:
    running = threading.Event()
    c = Session(progress=lambda _: running.set())
    ways = {"signal": lambda: os.kill(os.getpid(), signal.SIGINT), "interrupt_main": _thread.interrupt_main}

    # This thread runs only if the search has released the interpreter's lock.
    def interrupt() -> None:
        running.wait()
        ways.get(how, c.interrupt)()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        c.eval(f"let kept = 1\n{code}")
    assert c.eval("kept + 1") == 2


def test_progress_counts_cases_and_can_end_the_run() -> None:
    def enough(progress: couplet.Progress) -> None:
        if progress.done:
            raise InterruptedError(progress.total)

    with pytest.raises(InterruptedError, match=str(10**18)):
        Session(progress=enough).eval(ENDLESS[2])


def test_a_callback_cannot_deadlock_its_session() -> None:
    c: Session = Session(progress=lambda _: c.eval("1"))
    with pytest.raises(couplet.Error, match="while it reports"):
        c.eval(ENDLESS[1])


def test_threads_take_turns(c: Session) -> None:
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: c.call("sum", range(n)), range(500))) == [sum(range(n)) for n in range(500)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_use_its_parents_session(c: Session) -> None:
    c["x"] = 40
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(c.eval("x + 2")), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 42 and c["x"] == 40


@pytest.mark.parametrize(
    ("arguments", "status", "output"),
    [(["-e", "args", "Δ", "2"], 0, '["Δ", 2]\n'), (["-e", "1 / 0"], 1, ""), (["--no-such-flag"], 2, "")],
)
def test_the_command_is_installed(arguments: list[str], status: int, output: str) -> None:
    ran = subprocess.run([COMMAND, *arguments], capture_output=True, encoding="utf-8")
    assert (ran.returncode, ran.stdout) == (status, output)


def test_the_command_stops_at_ctrl_c() -> None:
    with subprocess.Popen([COMMAND, "-e", f"0; {ENDLESS[1]}"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout and run.stdout.readline() == b"0\n"
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.communicate()[1] and run.returncode == 130


def test_a_slurm_job_starts_the_command_through_python(tmp_path: Path) -> None:
    # This stands in for sbatch, and keeps the scripts that it is given.
    sbatch = tmp_path / "sbatch"
    sbatch.write_text(f"#!/bin/sh\ncat >> {tmp_path}/jobs\necho 7\n")
    sbatch.chmod(0o755)
    (tmp_path / "job.cpl").write_text("sweep(1..4, n -> true)")
    environment = {**os.environ, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    arguments = ["submit", "--jobs", "2", "--state", "state", "job.cpl"]
    subprocess.run([COMMAND, *arguments], cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, check=True)
    scripts = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert f"-m couplet {' '.join(arguments)}" in scripts.replace("'", "")
