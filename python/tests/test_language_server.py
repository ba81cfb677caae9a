"""`couplet lsp`, through a real client."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, cast

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import default_converter
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

TIMEOUT = 60
CURSOR = "‸"
LIBRARY = """\
## Adds some steps.
## >>> shift(1)
## 2
fn shift(x, by: 1) = x + by
let origin = 0
fn _hidden() = 0
"""


class Client(LanguageClient):
    """It queues diagnostics, since the stock client misses those that come in a burst."""

    def __init__(self) -> None:
        super().__init__(converter_factory=default_converter)
        self.published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))


@pytest_lsp.fixture(config=ClientServerConfig([sys.executable, "-m", "couplet", "lsp"], client_factory=Client))
async def client(lsp_client: Client, tmp_path: Path) -> AsyncIterator[None]:
    folders = [types.WorkspaceFolder(tmp_path.as_uri(), "work")]
    await lsp_client.initialize_session(
        types.InitializeParams(client_capabilities("neovim"), workspace_folders=folders)
    )
    yield
    await lsp_client.shutdown_session()


def index_of(text: str, position: types.Position) -> int:
    lines = text.splitlines(keepends=True) + [""]
    start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return len("".join(lines[: position.line]) + start)


def text_at(text: str, place: types.Range) -> str:
    return text[index_of(text, place.start) : index_of(text, place.end)]


def edited(text: str, edits: Any) -> str:
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        text = text[: index_of(text, edit.range.start)] + edit.new_text + text[index_of(text, edit.range.end) :]
    return text


class Editor:
    """A folder with a library on the disk, and one open file that is never saved."""

    def __init__(self, client: Client, folder: Path) -> None:
        self.client, self.folder = client, folder
        self.library = folder / "steps Δ" / "steps.cpl"
        self.library.parent.mkdir()
        self.library.write_text(LIBRARY)
        self.document = types.TextDocumentIdentifier(self.library.with_name("main.cpl").as_uri())
        self.text, self.cursor, self.version = "", types.Position(0, 0), 0
        self.open(self.document.uri, "")

    def open(self, uri: str, text: str) -> None:
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "couplet", 0, text))
        )

    def type(self, marked: str) -> None:
        before = marked.partition(CURSOR)[0].split("\n")
        self.cursor = types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        self.text, self.version = marked.replace(CURSOR, ""), self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.document.uri)
        change = types.TextDocumentContentChangeWholeDocument(self.text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def problems(self) -> list[types.Diagnostic]:
        while True:
            published = await asyncio.wait_for(self.client.published.get(), TIMEOUT)
            if published.version == self.version:
                return list(published.diagnostics)

    async def ask(self, method: str, marked: str, **more: object) -> Any:
        self.type(marked)
        method, position = f"textDocument/{method}", {"line": self.cursor.line, "character": self.cursor.character}
        fields = {"textDocument": {"uri": self.document.uri}, "position": position, **more}
        parameters: object = default_converter().structure(fields, cast(type, types.METHOD_TO_TYPES[method][2]))
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, parameters), TIMEOUT)

    async def renamed(self, marked: str, name: str) -> dict[str, str]:
        """The new text of each file that changes."""
        changes, texts = (await self.ask("rename", marked, newName=name)).changes, {}
        for uri, edits in changes.items():
            file = uri.rsplit("/", 1)[1]
            old = self.text if file == "main.cpl" else next(self.folder.rglob(file)).read_text()
            texts[file] = edited(old, edits)
        return texts


@pytest.fixture
def editor(client: Client, tmp_path: Path) -> Editor:
    return Editor(client, tmp_path)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
async def test_diagnostics_follow_the_typing_and_count_utf16(editor: Editor, ending: str) -> None:
    editor.type(ending.join(['let Δ = "🎲🎲" ++ winer', "fn f() { let unused = 1; 2 }", "let y = (Δ + ) * 2", ""]))
    found = [(text_at(editor.text, problem.range), problem.severity) for problem in await editor.problems()]
    assert found == [("winer", 1), ("unused", 2), (")", 1)]
    editor.type("1")
    assert await editor.problems() == []


async def test_no_code_is_run(editor: Editor) -> None:
    trace = editor.folder / "trace.json"
    editor.library.write_text(f'let x = save(1, "{trace}")\nlet y = sum(n % 2 for n in 1..10^18)')
    code = f'use steps\nuse "/dev/stdin"\nsave(1, "{trace}")\nlet z = 1 / 0\ny{CURSOR}'
    for method in ["hover", "completion", "definition"]:
        assert await editor.ask(method, code)
    editor.type(code)
    assert await editor.problems() == [] and not trace.exists()


async def test_an_unsaved_library_counts_and_its_error_shows_at_the_use(editor: Editor) -> None:
    editor.type("use steps\nshift(1)")
    assert await editor.problems() == []
    editor.open(editor.library.as_uri(), "\nfn shift(x) = missing")
    [problem] = await editor.problems()
    assert text_at(editor.text, problem.range) == "steps" and "line 2: `missing` is not defined" in problem.message
    assert problem.related_information and problem.related_information[0].location.uri == editor.library.as_uri()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('["🎲", win‸ner]', "winner(game"),
        ("use steps as s\ns.shi‸ft(1)", "Adds some steps."),
        ("fn f(winner) = win‸ner", "is a parameter"),
        ("## The size.\nlet n = 3\nn‸", "The size."),
        ("mat‸ch 1 { _ -> 2 }", "match"),
    ],
)
async def test_hover(editor: Editor, code: str, words: str) -> None:
    assert words in (await editor.ask("hover", code)).contents.value


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("use steps\nshift(1, ‸", ["x:", "by:"]),
        ("use steps as s\ns.‸", ["origin", "shift"]),
        ("differences([1], modul‸)", ["modulo:"]),
        ("game g {\n  start: 1\n  mov‸\n}", ["move_values", "moves", "moves:"]),
        ('fn f(zeta) {\n  let zest = "🎲"\n  max(1, ze‸\n}\nlet zero = 0', ["zest", "zeta"]),
        ("[ze‸ for zed in 1..2]\nfn g(zee) = 1", ["zed"]),
        ("fn f(zeta) = if ze‸", ["zeta"]),
        ('fn f(zeta) = "a {ze‸}"', ["zeta"]),
        ("fn f(x) {\n  fn g(zeta) = 1\n  g(ze‸)\n}", ["zeta:"]),
        ("let zeta = (\nlet zed = 1\nze‸", ["zed"]),
        ("use steps (origin, ‸)", ["origin", "shift"]),
        ("fn differences(modul‸", []),
        ("# win‸", []),
        ('"win‸"', []),
    ],
)
async def test_completion(editor: Editor, code: str, expected: list[str]) -> None:
    items = (await editor.ask("completion", code)).items
    assert sorted(item.label for item in items) == sorted(expected)
    typed = re.split(r"\W", code.partition(CURSOR)[0])[-1]
    assert all(text_at(editor.text, item.text_edit.range) == typed for item in items)


@pytest.mark.parametrize(
    ("code", "active"),
    [
        ("use steps\nshift(‸", "x"),
        ("use steps\nshift([1, 2], (3 + ‸", "by: 1"),
        ("use steps as s\n1 |> s.shift(‸)", "by: 1"),
        ("use steps\nshift(by: 2, x: ‸)", "x"),
        ('fn f(Δ: "🎲", ...rest) = 1\nf(1, 2, 3, ‸)', "...rest"),
        ("game g {\n  start: 1\n  moves: n -> ‸", "moves: none"),
    ],
)
async def test_signature_help(editor: Editor, code: str, active: str) -> None:
    [signature] = (await editor.ask("signatureHelp", code)).signatures
    start, end = (types.Position(0, offset) for offset in signature.parameters[signature.active_parameter].label)
    assert text_at(signature.label, types.Range(start, end)) == active


@pytest.mark.parametrize(
    ("code", "line", "name"),
    [
        ("use steps\nshi‸ft(1)", 3, "shift"),
        ("use steps (shift as up)\nu‸p(1)", 3, "shift"),
        ("use steps as s\ns.shift(1, b‸y: 2)", 3, "by"),
        ("use ste‸ps", 0, ""),
    ],
)
async def test_definition_in_a_library(editor: Editor, code: str, line: int, name: str) -> None:
    location = await editor.ask("definition", code)
    assert location.uri == editor.library.as_uri()
    assert (location.range.start.line, text_at(LIBRARY, location.range)) == (line, name)


async def test_references_and_symbols(editor: Editor) -> None:
    code = 'use steps\nlet (a, Δ) = ("🎲", shi‸ft(1))\ngame g(n) { start: n, moves: shift -> [] }\ntest "it" {}'
    locations = await editor.ask("references", code, context={"includeDeclaration": True})
    assert [(place.uri[-9:], place.range.start.line) for place in locations] == [("steps.cpl", 3), ("/main.cpl", 1)]
    symbols = await editor.ask("documentSymbol", code)
    assert [text_at(editor.text, symbol.selection_range) for symbol in symbols] == ["a", "Δ", "g", '"it"']
    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("ORIG"))
    assert [symbol.name for symbol in found or []] == ["origin"]


async def test_rename_reaches_closed_files_and_examples_but_not_namesakes(editor: Editor) -> None:
    (editor.folder / "far.cpl").write_text('use "steps Δ/steps.cpl" (shift as up)\nup(1)\n(shift: 1).shift')
    assert await editor.renamed('use steps\n["🎲", "{shi‸ft(1)}", shift -> shift]', "Δx") == {
        "main.cpl": 'use steps\n["🎲", "{Δx(1)}", shift -> shift]',
        "steps.cpl": LIBRARY.replace("shift", "Δx"),
        "far.cpl": 'use "steps Δ/steps.cpl" (Δx as up)\nup(1)\n(shift: 1).shift',
    }


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("fn f(a‸, b: a) = a\nf(a: 1)", "fn f(z, b: z) = z\nf(z: 1)"),
        ("let a = 1\nlet a‸ = a + 1\na", "let a = 1\nlet z = a + 1\nz"),
        ("match 1 { a‸ if a > 0 -> a, a -> a }", "match 1 { z if z > 0 -> z, a -> a }"),
        ("use steps as s‸\ns.origin", "use steps as z\nz.origin"),
        ("use steps (shift as up)\nup‸(1)", "use steps (shift as z)\nz(1)"),
        (
            "## >>> let m = {n: 1}\n## n\n## >>> n -> n\nlet n‸ = 3",
            "## >>> let m = {z: 1}\n## n\n## >>> n -> n\nlet z = 3",
        ),
        ("## >>> f(\n## ... by: 2)\nfn f(by‸) = 1", "## >>> f(\n## ... z: 2)\nfn f(z) = 1"),
        ("fn make(size‸) = size\nmake m { size: 1 }", "fn make(z) = z\nmake m { z: 1 }"),
    ],
)
async def test_rename_follows_scopes(editor: Editor, code: str, expected: str) -> None:
    assert await editor.renamed(code, "z") == {"main.cpl": expected}


@pytest.mark.parametrize(
    ("code", "name", "words"),
    [
        ("fn f(a‸) = [a + b for b in 1..2]", "b", "would change what"),
        ("let a‸ = 1\ncount([a])", "count", "would change what"),
        ("match 1 { a‸ -> a }", "Maker", "would change what"),
        ("use steps\nshift‸(1)", "_shift", "would change what"),
        ("## >>> [n + m for m in 1..2]\nlet n‸ = 3", "m", "would change what"),
        ("fn f(value‸, error) = 1\nf(...(try 1))", "z", "only the run can tell"),
        ("let a‸ = 1", "if", "cannot be a name"),
        ("winner‸", "w", "is part of Couplet"),
        ("let a‸ = 1\nlet b = a +* 1", "z", "may hide a use"),
        ("fn f(a‸) = a\nlet g = f\ng(a: 1)", "z", "only the run can tell"),
        ("fn f(a‸) = a\nf(...(a: 1))", "z", "only the run can tell"),
    ],
)
async def test_a_rename_that_could_change_the_meaning_is_refused(
    editor: Editor, code: str, name: str, words: str
) -> None:
    with pytest.raises(JsonRpcException, match=words):
        await editor.renamed(code, name)


async def test_rename_looks_at_files_that_import_nothing_and_skips_those_that_are_no_text(editor: Editor) -> None:
    (editor.folder / "binary.cpl").write_bytes(b"\xff\x00")
    assert await editor.renamed("fn f(size‸) = 1", "z") == {"main.cpl": "fn f(z) = 1"}
    (editor.folder / "helper.cpl").write_text("fn apply(g) = g(size: 1)")
    with pytest.raises(JsonRpcException, match="helper.cpl passes"):
        await editor.renamed("fn f(size‸) = 1", "z")


async def test_references_follow_an_alias(editor: Editor) -> None:
    locations = await editor.ask("references", "use steps (shift‸ as up)\nup(1)", context={"includeDeclaration": False})
    assert [text_at(editor.text, place.range) for place in locations] == ["shift", "up", "up"]


async def test_formatting_and_colours(editor: Editor) -> None:
    options = {"tabSize": 8, "insertSpaces": False}
    edits = await editor.ask("formatting", 'let  Δ=[ "🎲" ,1]#é', options=options)
    assert edited(editor.text, edits) == 'let Δ = ["🎲", 1]  #é\n'
    assert await editor.ask("formatting", "let  x = (", options=options) is None
    colours = await editor.ask("semanticTokens/full", '"🎲" ++ 1\nnot')
    assert list(colours.data) == [0, 0, 1, 1, 0, 0, 1, 2, 1, 0, 0, 2, 1, 1, 0, 0, 5, 1, 2, 0, 1, 0, 3, 3, 0]


async def test_a_bad_request_does_not_end_the_server(editor: Editor) -> None:
    with pytest.raises(JsonRpcException):
        await editor.client.protocol.send_request_async("no/such/method", {})
    assert await editor.ask("hover", "1", position={"line": 99, "character": 99}) is None
    assert await editor.ask("hover", "winner", position={"line": 0, "character": 99})
