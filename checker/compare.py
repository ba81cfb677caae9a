"""Usage: python3 compare.py PATH_TO_COUPLET [SCALE]

Gives the same true and altered certificates to `couplet verify` and to check_game.py, and fails if they disagree.
The random games and the alterations are seeded, and their number grows with SCALE, which is 1 by default.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent / "tests" / "fixtures"
GAMES_PER_CONVENTION = 25
COPIES_PER_CERTIFICATE = 16
LEAST_SHARE_REFUSED = 0.5
FILES_PER_CALL = 1000  # A command line has a limited length.

STEPS = "end play replies pass zones turn pairs potential parts part threats pattern weak stealing".split()
PATTERNS, CASES = ["edge", "move", "image"], ["outside", "only"]
PLAYERS = {
    "strong": ["First", "Second"],
    "biased_strong": ["First", "Second"],
    "avoidance": ["First", "Second"],
    "maker_breaker": ["Maker", "Breaker"],
    "avoider_enforcer": ["Avoider", "Enforcer"],
    "chooser_picker": ["Chooser", "Picker"],
    "picker_chooser": ["Picker", "Chooser"],
    "race": ["Black", "White"],
}
KINDS = [*PLAYERS, *STEPS, *PATTERNS, *CASES, "reduction", "dual", "untimed", "offer"]
# An alteration replaces a name by another of its family, so that the file often keeps its shape.
FAMILIES = [
    ["one", "two"],
    ["square", "hex"],
    ["tuple", "set"],
    ["end", "potential", "stealing"],
    ["play", "part"],
    ["replies", "zones", "parts"],
    ["pattern", "weak"],
    ["edge", "image"],
    CASES,
    ["strong", "avoidance"],
    ["maker_breaker", "avoider_enforcer"],
    ["chooser_picker", "picker_chooser"],
    *([*names, "Draw"] for names in PLAYERS.values()),
]
FIXED_GAMES = [
    "strong(tictactoe)",
    "strong(mnk(4, 4, 3))",
    "strong(mnk(4, 4, 4))",
    "strong(mnk(4, 5, 4))",
    "strong(fano, bias: (2, 2), opening: 1)",
    "avoidance(cliques(5, 3))",
    "maker_breaker(tictactoe)",
    "maker_breaker(tictactoe, first: Breaker)",
    "maker_breaker(tictactoe, bias: (1, 2))",
    "maker_breaker(mnk(4, 4, 4))",
    "maker_breaker(mnk(4, 5, 4))",
    "maker_breaker(hex(3), first: Breaker)",
    "maker_breaker(hex(4))",
    "maker_breaker(cliques(5, 3))",
    "avoider_enforcer(progressions(8, 3))",
    "chooser_picker(tictactoe)",
    "chooser_picker(mnk(4, 4, 4))",
    "picker_chooser(tictactoe)",
    "race(fano, fano)",
    'strong(hypergraph([{none, true, -1}, {"a", "b", (1, "a")}, {[1], [1, 2], {2}}, {{1, 3}, "a", -1}]))',
]
# The solver seldom or never writes some kinds for a small board. These Maker-Breaker games have them: each is given by
# its edges, its clock, its winner, and the fields of a strategy in which Maker attacks.
FORKS = [[0, 1], [1, 2], [3, 4], [4, 5]]
FORK_STEPS = ["end", {"replies": []}, {"play": [[1], 1]}, {"play": [[4], 1]}]
FORK_PATTERNS = [{"edge": [0, 0]}, {"edge": [1, 2]}, {"move": [1, [{"outside": [0, []]}, {"only": [1, 0]}]]}]
FORK_STRATEGY = {"attacker": "one", "succeeds": True, "symmetries": [], "steps": FORK_STEPS}
PART_STEPS = ["potential", {"pairs": [[[4, 5]], 0]}, {"parts": [[[0, 1, 2, 3], 0], [[4, 5, 6], 1]]}]
WRITTEN_GAMES: list[tuple[list[list[int]], int, str, dict[str, Any]]] = [
    (
        FORKS,
        1,
        "Maker",
        {"steps": [*FORK_STEPS, {"part": [[3, 4, 5], 3]}, {"zones": [[[0, 1, 2], 2], [[3, 4, 5], 4]]}]},
    ),
    (FORKS, 1, "Maker", {"steps": [*FORK_STEPS, {"pass": [[2], [[[0], 3], [[1], 3], [[2], 3]]]}]}),
    (FORKS, 0, "Maker", {"steps": [{"threats": [0, 1, 4, 3, 5]}]}),
    (FORKS, 0, "Maker", {"steps": [{"pattern": 2}], "patterns": FORK_PATTERNS}),
    # Steps that are never reached may have indices that name nothing.
    (FORKS, 0, "Maker", {"steps": [{"pattern": 9}, {"turn": [9, 0]}, {"pattern": 2}], "patterns": FORK_PATTERNS}),
    ([[0, 1, 2], [1, 2, 3], [4, 5, 6]], 0, "Breaker", {"steps": PART_STEPS}),
    ([[0, 4], [3, 5]], 1, "Breaker", {"dual": {"transversals": [[3, 4], [4, 5]], "strategy": FORK_STRATEGY}}),
]


def written_certificate(edges: list[list[int]], clock: int, winner: str, fields: dict[str, Any]) -> str:
    game = {
        "board": {"vertices": list(range(7)), "edges": edges, "layout": "square"},
        "convention": {"maker_breaker": {"bias": [1, 1]}},
        "state": {"owners": [None] * 7, "clock": clock},
    }
    strategy = {"attacker": "one", "succeeds": winner == "Maker", "symmetries": [], "steps": [], **fields}
    claim = {"game": game, "result": winner, "strategies": [strategy]}
    return json.dumps({"format": 2, "couplet": {"certificate": {"game": claim}}})


def random_edges(rng: Random, vertices: list[int]) -> list[list[int]]:
    """Edges on all the vertices, or on two halves that share at most one, since those make parts."""
    middle, rank = len(vertices) // 2, rng.choice([2, 3, 3, 3, 4])
    blocks = [vertices] if rng.random() < 0.6 else [vertices[: middle + rng.randint(0, 1)], vertices[middle:]]
    return [
        rng.sample(block, min(len(block), rank + rng.choice([-1, 0, 0, 0, 0, 0, 0, 0, 1, 1])))
        for block in blocks
        for _ in range(rng.randint(1, 3 * len(block) // 2))
    ]


def random_game(rng: Random, convention: str) -> str:
    """The Couplet code of a game, perhaps with a handicap and a first move."""
    monotone = convention in ("strong", "maker_breaker")
    used = rng.randint(4, 16 if monotone else 9)
    count = rng.randint(65, 72) if rng.random() < 0.12 else used + rng.randint(0, 1)  # A large board is reduced.
    vertices = rng.sample(range(count), used)
    black, white = random_edges(rng, vertices), random_edges(rng, vertices)
    board, other = (f"hypergraph({edges}, vertices: {list(range(count))})" for edges in (black, white))
    names, bias = PLAYERS[convention], rng.choice([(1, 1), (1, 1), (1, 1), (1, 2), (2, 1), (2, 2)])
    if convention == "biased_strong":
        game = f"strong({board}, bias: {bias}, opening: {rng.randint(1, 3)})"
    elif convention in ("maker_breaker", "avoider_enforcer"):
        game = f"{convention}({board}, bias: {bias}, first: {rng.choice(names)})"
    elif convention in ("chooser_picker", "picker_chooser"):
        game = f"{convention}({board}, last: {rng.choice(names)})"
    elif convention == "race" and rng.random() < 0.5:
        game = f"race({board}, {other}, turns: [{', '.join(rng.choices(names, k=rng.randint(2, used)))}])"
    else:
        game = f"race({board}, {other})" if convention == "race" else f"{convention}({board})"
    u, v, w, x = vertices[:4]
    if rng.random() < 0.4 and not any(set(edge) <= {u, v} for edge in black + white):
        game = f"given({game}, {{{names[0]}: [{u}], {names[1]}: [{v}]}})"
    if rng.random() < 0.4:
        game = f"after({game}, [{{{w}, {x}}}])" if "picker" in convention else f"after({game}, [{w}])"
    return game


def true_certificates(couplet: str, folder: Path, rng: Random, scale: int) -> list[str]:
    """Write true certificates into the folder, and return their names."""
    games = FIXED_GAMES + [random_game(rng, c) for c in PLAYERS for _ in range(GAMES_PER_CONVENTION * scale)]
    names = [f"{'fixed' if index < len(FIXED_GAMES) else 'random'}-{index}.json" for index in range(len(games))]
    script = "".join(f'save(solve({game}), "{name}")\n' for game, name in zip(games, names))
    (folder / "games.cpl").write_text(script)
    subprocess.run([couplet, "--threads", "1", "games.cpl"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    for index, written in enumerate(WRITTEN_GAMES):
        names.append(f"written-{index}.json")
        (folder / names[-1]).write_text(written_certificate(*written))
    for number in (1, 2):
        for path in sorted((FIXTURES / f"format-{number}" / "certificates").glob("*.json")):
            if "game" in json.loads(path.read_bytes())["couplet"]["certificate"]:
                names.append(f"format-{number}-{path.name}")
                shutil.copyfile(path, folder / names[-1])
    return names


def places(value: Any, field: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each place in a JSON value, as the nearest key above it, its container and its key or index in that."""
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            name = key if isinstance(key, str) else field
            yield name, value, key
            yield from places(value[key], name)


def kinds_in(certificate: Any) -> set[str]:
    found = set()
    for field, container, key in places(certificate):
        value = container[key]
        if field in ("convention", "steps") and isinstance(value, str):
            found.add(value)
        # The pairs and parts of a reduction are no steps. A step is an object with only one key.
        elif isinstance(key, str) and value and (key not in STEPS or len(container) == 1):
            found.add(key)
    return found.intersection(KINDS)


def other_name(rng: Random, name: str) -> str:
    return rng.choice([other for family in FAMILIES if name in family for other in family if other != name] or ["x"])


def altered_list(rng: Random, members: list[Any]) -> list[Any]:
    if not members:
        return [rng.choice([0, [0], [0, 1], "end", "one"])]
    members, i, j = members.copy(), rng.randrange(len(members)), rng.randrange(len(members))
    how = rng.choice(["drop", "drop", "add", "swap", "replace"])
    if how == "drop":
        del members[i]
    elif how == "add":
        members.insert(rng.choice([j, len(members)]), altered(rng, members[i]) if rng.random() < 0.7 else members[i])
    elif how == "swap":
        members[i], members[j] = members[j], members[i]
    else:
        members[i] = members[j]
    return members


def altered(rng: Random, value: Any) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        if rng.random() < 0.05:
            return rng.choice([-1, 2**32 - 1, 2**32, 2**64, float(value), bool(value), None])
        return rng.choice([value + 1, abs(value - 1), rng.randint(0, value + 4)])
    if isinstance(value, str):
        return other_name(rng, value)
    if isinstance(value, list):
        return altered_list(rng, value)
    if value is None:
        return rng.choice(["one", "two", "one", "two", [0, 1]])
    if len(value) == 1:
        renamed = {other_name(rng, name): content for name, content in value.items()}
        return rng.choice([renamed, renamed, "end", "potential"])
    if "succeeds" in value:
        return {**value, "untimed": not value.get("untimed")}
    dropped = rng.choice(list(value))
    return {field: content for field, content in value.items() if field != dropped}


def altered_copy(rng: Random, text: str) -> str:
    """A certificate with one or two changes. A field is drawn first, or nearly all would fall on long lists."""
    certificate = json.loads(text)
    for _ in range(rng.choice([1, 1, 1, 2])):
        fields: dict[str, list[tuple[Any, Any]]] = {}
        for field, container, key in places(certificate):
            fields.setdefault(field, []).append((container, key))
        weights = [8 if field in KINDS or field in ("steps", "edges", "owners") else 1 for field in fields]
        container, key = rng.choice(rng.choices(list(fields.values()), weights)[0])
        container[key] = altered(rng, container[key])
    return json.dumps(certificate)


def output_lines(command: list[str], folder: Path, names: list[str]) -> Iterator[str]:
    for start in range(0, len(names), FILES_PER_CALL):
        run = subprocess.run(command + names[start : start + FILES_PER_CALL], cwd=folder, capture_output=True)
        if run.returncode not in (0, 1, 3) or b"Traceback" in run.stderr:
            sys.exit(f"{command} ended with the status {run.returncode}:\n{run.stderr.decode()[-2000:]}")
        yield from run.stdout.decode().splitlines()


def couplet_verdicts(couplet: str, folder: Path, names: list[str]) -> dict[str, str]:
    lines = map(json.loads, output_lines([couplet, "verify", "--threads", "1", "--json"], folder, names))
    verified = {line["file"] for line in lines if "verified" in line}
    return {name: "verified" if name in verified else "refused" for name in names}


def python_verdicts(folder: Path, names: list[str]) -> dict[str, str]:
    lines = output_lines([sys.executable, str(HERE / "check_game.py")], folder, names)
    verdicts = {name: verdict for name, verdict, _ in (line.split(": ", 2) for line in lines)}
    return {name: verdicts.get(name, "no verdict") for name in names}


def compare(couplet: str, folder: Path, scale: int) -> list[str]:
    """Print the counts, and return the faults."""
    rng, kinds, copies = Random(scale), Counter[str](), []
    true = true_certificates(couplet, folder, rng, scale)
    for name in true:
        text = (folder / name).read_text(encoding="utf-8")
        kinds.update(kinds_in(json.loads(text)))
        # There are no more fixed certificates at a larger scale, so each gets more copies.
        for index in range(COPIES_PER_CERTIFICATE * (1 if name.startswith("random") else scale)):
            copies.append(f"altered-{index}-{name}")
            (folder / copies[-1]).write_text(altered_copy(rng, text))
    first, second = couplet_verdicts(couplet, folder, true + copies), python_verdicts(folder, true + copies)
    disputed = [name for name in first if first[name] != second[name]]
    refused = sum(first[name] == second[name] == "refused" for name in copies)
    print("certificates with each kind:", ", ".join(f"{kind} {kinds[kind]}" for kind in KINDS))
    print(f"{len(true)} true, {len(copies)} altered, {refused} of those refused by both, {len(disputed)} disagreements")
    faults = [f"{name}: couplet says {first[name]}, and check_game.py says {second[name]}" for name in disputed]
    faults += [f"{name}: a true certificate is refused" for name in true if "refused" in (first[name], second[name])]
    faults += [f"no true certificate has the kind {kind}" for kind in KINDS if not kinds[kind]]
    if refused < LEAST_SHARE_REFUSED * len(copies):
        faults.append("too few altered certificates are refused")
    return faults


def main(program: str = "", scale: str = "1", *extra: str) -> int:
    couplet = shutil.which(program)
    if couplet is None or not scale.isdecimal() or int(scale) == 0 or extra:
        print(__doc__, file=sys.stderr)
        return 2
    folder = Path(tempfile.mkdtemp(prefix="couplet-compare-"))
    faults = compare(str(Path(couplet).resolve()), folder, int(scale))
    if faults:
        print(*faults, f"The files are kept in {folder}.", sep="\n", file=sys.stderr)
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
