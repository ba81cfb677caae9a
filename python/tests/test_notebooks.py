"""The kernel and the magic, through Jupyter's own clients."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupyter_kernel_test
import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

ROOT = Path(__file__).parents[2]
TIMEOUT = 60
Content = dict[str, Any]


class TestProtocol(jupyter_kernel_test.KernelTests):
    kernel_name = "couplet"
    language_name = "couplet"
    file_extension = ".cpl"
    code_hello_world = 'print("hello, world")'
    code_stderr = "let x = trace(1)"
    code_generate_error = "1 / 0"
    code_inspect_sample = "winner"
    completion_samples = [{"text": "maker_br", "matches": {"maker_breaker"}}]
    complete_code_samples = ["1", "fn f(x) = x"]
    incomplete_code_samples = ["[1,", "fn f(x) {"]
    code_execute_result = [{"code": "2^10 / 6", "result": "512/3"}]
    code_display_data = [
        {"code": "tictactoe", "mime": "image/svg+xml"},
        {"code": "tabulate(1..2, n -> n)", "mime": "text/html"},
    ]


class Notebook:
    """A running kernel, whose cells are Couplet's after `opening`."""

    def __init__(self, kernel: str, opening: str) -> None:
        self.manager, self.client = start_new_kernel(kernel_name=kernel)
        self.opening = opening

    def run(self, code: str, interrupts: bool = False) -> list[tuple[str, Content]]:
        outputs: list[tuple[str, Content]] = []

        def keep(message: Content) -> None:
            if message["msg_type"] not in ("status", "execute_input"):
                outputs.append((message["msg_type"], message["content"]))
            if interrupts and message["msg_type"] == "display_data":
                self.manager.interrupt_kernel()

        self.client.execute_interactive(self.opening + code, output_hook=keep, timeout=TIMEOUT, stop_on_error=False)
        return outputs

    def shown(self, code: str) -> Content:
        [(_, content)] = self.run(code)
        return dict(content["data"])

    def complete(self, code: str) -> tuple[str, list[str]]:
        """What the matches replace, and the matches."""
        whole = self.opening + code
        reply = self.client.complete(whole, reply=True, timeout=TIMEOUT)["content"]
        return whole[reply["cursor_start"] : reply["cursor_end"]], reply["matches"]


@pytest.fixture(scope="module", params=[("couplet", ""), ("python3", "%%couplet\n")], ids=["kernel", "magic"])
def notebook(request: pytest.FixtureRequest) -> Iterator[Notebook]:
    running = Notebook(*request.param)
    if running.opening:
        running.client.execute_interactive("%load_ext couplet", timeout=TIMEOUT)
    yield running
    running.client.stop_channels()
    running.manager.shutdown_kernel()


def test_an_answer_shows_its_verdict_with_its_figure(notebook: Notebook) -> None:
    data = notebook.shown("pairing(in_a_row(9))")
    assert data["image/svg+xml"].startswith("<svg") and "found: a pairing" in data["text/html"]
    assert "unknown" in notebook.shown("solve(strong(mnk(9, 9, 5)), timeout: 0.05)")["text/plain"]


def test_a_table_is_escaped_and_cut(notebook: Notebook) -> None:
    html = notebook.shown('[(n: n, name: "<b>", price: "$1$") for n in 1..1000]')["text/html"]
    assert "<td>&lt;b&gt;</td><td><code>$1$</code></td>" in html and "800 more rows" in html


def test_an_endless_family_shows_its_start(notebook: Notebook) -> None:
    assert "it never ends" in notebook.shown("iterate(1, n -> n + 1)")["text/plain"]


def test_output_comes_in_order(notebook: Notebook) -> None:
    outputs = notebook.run('let x = 2\nprint("a {x} $x")\n1\nprint("b")')
    assert [content.get("text") or content["data"]["text/plain"] for _, content in outputs] == ["a 2 $x\n", "1", "b\n"]


def test_an_error_quotes_its_line(notebook: Notebook) -> None:
    [(kind, error)] = notebook.run("let Δ = 1\nwiner(Δ)")
    report, line = "\n".join(error["traceback"]), 2 + notebook.opening.count("\n")
    assert kind == "error" and f"{line} │ winer(Δ)" in report and "did you mean `winner`" in report
    assert ".py" not in report


def test_an_interrupt_ends_the_progress_and_keeps_the_definitions(notebook: Notebook) -> None:
    outputs = notebook.run("let kept = 41\nsweep(1..10^18, n -> n > 0)", interrupts=True)
    (_, first), *_, (_, cleared), (kind, error) = outputs
    assert "of 1,000,000,000,000,000,000 cases" in first["data"]["text/plain"]
    assert cleared["data"] == {"text/plain": ""} and cleared["transient"] == first["transient"]
    assert kind == "error" and "interrupted" in error["traceback"][0]
    assert notebook.shown("kept + 1") == {"text/plain": "42"}


def test_completion_knows_definitions_and_arguments(notebook: Notebook) -> None:
    notebook.run("let δelta = 1")
    assert notebook.complete('"🎲" ++ δe') == ("δe", ["δelta"])
    assert notebook.complete("1\ndifferences([1], modul") == ("modul", ["modulo: "])


def test_a_pasted_example_loses_its_prompts_and_its_output(notebook: Notebook) -> None:
    assert notebook.shown(">>> let xs = [1]\n>>> [0,\n... ...xs]\n7") == {"text/plain": "[0, 1]"}


def test_the_lines_below_a_command_run(notebook: Notebook) -> None:
    assert notebook.run(":vars\n6 * 7")[-1][1]["data"] == {"text/plain": "42"}


def test_help_and_commands(notebook: Notebook) -> None:
    for code, words in [(":help winner", "winner(game"), (":time let t = 1", "time: "), (":vars", "t ")]:
        [(_, content)] = notebook.run(code)
        assert words in content["text"]
    assert notebook.run(":play nim([1])")[0][0] == "error"


@pytest.mark.parametrize("name", ["notebook.ipynb", "from_python.ipynb"])
def test_the_example_notebooks_run(name: str, tmp_path: Path) -> None:
    convert = [sys.executable, "-m", "nbconvert", "--output-dir", str(tmp_path)]
    subprocess.run([*convert, "--execute", "--to", "notebook", ROOT / "examples" / name], check=True)
    outputs = [output for cell in nbformat.read(tmp_path / name, 4).cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)
    assert any("<table>" in output.get("data", {}).get("text/html", "") for output in outputs)
    exported = subprocess.run([*convert, "--to", "html", tmp_path / name], check=True, capture_output=True, text=True)
    assert "lexer" not in exported.stderr
