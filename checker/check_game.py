"""Usage: python3 check_game.py [--full] FILE...    Exit status: 1 if a file is refused, else 3 if one is not checked.

Checks certificates of games. Couplet's docs/format/games.md defines the words used here, and says why each rule is
sound. The sides one and two are 0 and 1. A set of vertices is an int, whose bit v is set if it has the vertex v."""

import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import combinations, zip_longest
from typing import Any, Counter, Iterable, NamedTuple, Optional

Needs = tuple[int, int, int, dict[int, int], int]  # Stones, area, gone vertices, margin of each opposing edge, length.
SIDES, U32, U64 = ("one", "two"), range(2**32), range(2**64)
OPTIONAL_FIELDS = {"offer", "untimed", "patterns", "reduction", "dual"}
OTHER_VALUES = "number player range multiset map record hypergraph lattice differences patterns polynomial".split()
# fmt: off
OTHER_CLAIMS = ("argued", "lattice", "lattice_game", "partition", "patterns", "transversal", "signing", "blocking",
                "extension", "coloring", "nullstellensatz", "octal_period")
PLAYERS = {"strong": ("First", "Second"), "biased_strong": ("First", "Second"), "avoidance": ("First", "Second"),
           "maker_breaker": ("Maker", "Breaker"), "avoider_enforcer": ("Avoider", "Enforcer"),
           "chooser_picker": ("Chooser", "Picker"), "picker_chooser": ("Picker", "Chooser"), "race": ("Black", "White")}
SHAPES: dict[str, Any] = {  # These are written as in the specification, with a tuple for a choice.
    "GAME": {"board": "HYPERGRAPH", "convention": "CONVENTION", "state": "STATE"},
    "HYPERGRAPH": {"vertices": list, "edges": ["SET", ...], "layout": ("square", "hex")},
    "STATE": {"owners": [(None, SIDES), ...], "clock": U64, "offer": (None, "PAIR")},
    "CONVENTION": ("strong", "avoidance", {"biased_strong": {"bias": "BIAS", "opening": range(1, 2**32)}},
                   {"maker_breaker": {"bias": "BIAS"}}, {"chooser_picker": {"last": SIDES}},
                   {"avoider_enforcer": {"bias": "BIAS"}}, {"picker_chooser": {"last": SIDES}},
                   {"race": {"white": "HYPERGRAPH", "turns": [SIDES, ...]}}), "BIAS": [range(1, 2**32)] * 2,
    "STRATEGY": {"attacker": SIDES, "succeeds": bool, "untimed": bool, "symmetries": ["SET", ...],
                 "steps": ["STEP", ...], "reduction": (None, {"pairs": "PAIRS", "parts": [["SET", "STRATEGY"], ...]}),
                 "patterns": ["PATTERN", ...], "dual": (None, {"transversals": ["SET", ...], "strategy": "STRATEGY"})},
    "STEP": ({"pairs": ["PAIRS", U32]}, {"play": ["MOVE", U32]}, {"replies": [["MOVE", U32], ...]}, "end", "potential",
             {"pass": [[U32, ...], [["MOVE", U32], ...]]}, {"zones": [["SET", U32], ...]}, {"turn": [U64, U32]},
             {"parts": [["SET", U32], ...]}, {"part": ["SET", U32]}, {"threats": "SET"}, {"pattern": U32},
             {"weak": U32}, "stealing"), "MOVE": (["VERTEX"], "PAIR", ["VERTEX", None]),
    "PATTERN": ({"edge": [U32, "VERTEX"]}, {"move": ["VERTEX", ["CASE", ...]]}, {"image": [U64, U32]}),
    "CASE": ({"outside": [U32, "SET"]}, {"only": [U32, "VERTEX"]}),
    "PAIR": ["VERTEX", "VERTEX"], "PAIRS": ["PAIR", ...], "SET": ["VERTEX", ...]}
# fmt: on


def require(condition: object, subject: str) -> None:
    if not condition:
        raise ValueError(f"it fails the check of {subject}")


def variant(choice: Any) -> tuple[str, Any]:
    return (choice, {}) if isinstance(choice, str) else next(iter(choice.items()))


def has_shape(value: Any, shape: Any, vertices: range = U32) -> bool:
    shape = vertices if shape == "VERTEX" else SHAPES.get(shape, shape) if isinstance(shape, str) else shape
    if isinstance(shape, tuple):
        return any(has_shape(value, option, vertices) for option in shape)
    if isinstance(shape, list) and isinstance(value, list):
        shapes = shape[:1] * len(value) if shape[-1] is ... else shape
        return len(value) == len(shapes) and all(has_shape(v, s, vertices) for v, s in zip(value, shapes))
    if isinstance(shape, dict) and isinstance(value, dict):
        known = value.keys() <= shape.keys() and shape.keys() - value.keys() <= OPTIONAL_FIELDS
        return known and all(has_shape(value[field], shape[field], vertices) for field in value)
    return type(value) is int and value in shape if isinstance(shape, range) else shape in (value, type(value))


def order(label: Any) -> tuple[int, Any]:  # A key for the order of values.
    sort, content = variant(label) if type(label) is dict and len(label) == 1 else (type(label), label)
    if sort in OTHER_VALUES:
        raise NotImplementedError(f"this program does not check labels of the sort `{sort}`")
    require(has_shape(label, (None, bool, int, str, {"tuple": list}, list, {"set": list})), "the labels")
    key = tuple(map(order, content)) if isinstance(content, list) else content
    return (type(None), bool, int, str, "tuple", list, "set").index(sort), (*sorted({*key}),) if sort == "set" else key


def increasing(items: list[Any]) -> bool:
    return all(a < b for a, b in zip(items, items[1:]))


def union(sets: Iterable[int]) -> int:
    return reduce(int.__or__, sets, 0)


def bits(vertices: Iterable[int]) -> int:
    return union(1 << v for v in vertices)


def members(vertices: int) -> list[int]:
    return [v for v, digit in enumerate(reversed(bin(vertices))) if digit == "1"]


def size(vertices: int) -> int:
    return bin(vertices).count("1")


def inside(small: int, large: int) -> bool:
    return small & large == small


def image(renaming: Any, vertices: int) -> int:
    return bits(renaming[v] for v in members(vertices))


class Position(NamedTuple):
    edges: tuple[frozenset[int], ...]
    free: int
    clock: int
    offer: int
    held: tuple[int, ...]

    def keep(self, side: int, edges: Iterable[int]) -> "Position":
        return self._replace(edges=(self.edges[0], frozenset(edges)) if side else (frozenset(edges), self.edges[1]))

    def restrict(self, side: int, vertices: int) -> "Position":
        return self.keep(side, (e for e in self.edges[side] if inside(e, vertices)))

    def give(self, side: int, vertices: int) -> "Position":
        given = vertices & self.free
        own, shortened = {e & ~given for e in self.edges[side]}, [e & ~given for e in self.edges[side] if e & given]
        own -= {e for s in shortened for e in own if s & e == s != e}  # Only a shortened edge can be inside another.
        held = tuple(h | given if s == side else h for s, h in enumerate(self.held))
        return self.keep(side, own).restrict(1 - side, ~given)._replace(free=self.free & ~given, held=held)

    def completions(self, side: int) -> int:
        return union(e for e in self.edges[side] if size(e) == 1)

    def dominators(self, v: int) -> int:
        return reduce(int.__and__, (e for family in self.edges for e in family if e >> v & 1), self.free)


class Game:
    def __init__(self, convention: Any, edges: list[list[int]], owners: list[Any], clock: int, offer: int) -> None:
        self.convention, (self.name, options), self.owners = convention, variant(convention), owners
        self.one_sided, self.vertices = PLAYERS[self.name][0] not in ("First", "Black"), range(len(owners))
        self.edges = [edges[0], [] if self.one_sided else edges[1]]
        self.edge_loses = self.name in ("avoidance", "avoider_enforcer")
        self.picker = {"chooser_picker": 1, "picker_chooser": 0}.get(self.name)  # None unless the turns are pairs.
        self.last, self.bias = int(options.get("last") == "two"), options.get("bias", [1, 1])
        self.listed = [SIDES.index(side) for side in options["turns"]] if self.name == "race" else None
        self.opening = options.get("opening", self.bias[0])
        self.restart = 0 if self.opening == self.bias[0] else self.opening  # The clock that follows the last one.
        self.clocks = len(options["turns"]) + 1 if "turns" in options else self.restart + sum(self.bias)
        free, *held = (bits(v for v in self.vertices if owners[v] == side) for side in (None, *SIDES))
        lacking = [{e & ~held[side] for e in self.edges[side] if not e & held[1 - side]} for side in (0, 1)]
        minimal = tuple(frozenset(f - {e for s in f for e in f if s & e == s != e}) for f in lacking)
        self.start = Position(minimal, free, clock, offer, tuple(held))

    def next(self, clock: int) -> int:
        return 0 if self.picker is not None else clock + 1 if clock + 1 < self.clocks else self.restart

    def owner(self, clock: int) -> Optional[int]:
        if self.listed is not None:
            return self.listed[clock] if clock < len(self.listed) else None
        return int(self.opening <= clock < self.opening + self.bias[1])

    def mover(self, pos: Position) -> Optional[int]:
        if self.picker is not None and pos.free:
            return 1 - self.picker if pos.offer else self.last if size(pos.free) == 1 else self.picker
        return self.owner(pos.clock) if pos.free else None

    def alternate(self, clock: int) -> bool:
        rest = (self.listed or [])[clock:]
        return self.picker is None and self.opening == max(self.bias) == 1 and all(map(int.__ne__, rest, rest[1:]))


def valid_game(board: Any, convention: Any, state: Any) -> Game:
    boards, clock, offer = [board, variant(convention)[1].get("white", board)], state["clock"], state.get("offer") or []
    labels, white_labels = ([order(label) for label in b["vertices"]] for b in boards)
    require(increasing(labels) and labels == white_labels and len(state["owners"]) == len(labels), "the vertices")
    sets = [offer, *boards[0]["edges"], *boards[1]["edges"]]
    require(has_shape(sets, ["SET", ...], range(len(labels))) and all(map(increasing, sets)), "the edges and the offer")
    require(all(increasing(b["edges"]) for b in boards), "the order of the edges")
    game = Game(convention, [[bits(e) for e in b["edges"]] for b in boards], state["owners"], clock, bits(offer))
    require(clock < game.clocks and not offer if game.picker is None else clock == 0, "the clock and the offer")
    began = max(start for start in (0, game.opening, game.opening + game.bias[1]) if start <= clock)
    for side, held in enumerate(game.start.held):
        taken = game.listed[:clock].count(side) if game.listed else clock - began if game.owner(clock) == side else 0
        require(size(held) >= taken and not held & bits(offer), "the vertices that are taken")
    require(not all(any(e and inside(e, game.start.held[s]) for e in game.edges[s]) for s in (0, 1)), "completed edges")
    return game


def links(kind: str, content: Any) -> list[int]:
    if kind in ("pass", "zones", "parts"):
        return content[0] + [link for _, link in content[1]] if kind == "pass" else [link for _, link in content]
    return [content[1]] if kind in ("play", "turn", "pairs", "part") else [content] if kind == "weak" else []


class Strategy:
    def __init__(self, game: Game, stated: Any) -> None:
        attacker, defender = (0, 1) if stated["attacker"] == "one" else (1, 0)
        self.game, self.stated, self.attacker, self.succeeds = game, stated, attacker, stated["succeeds"]
        self.prover, self.opponent = (attacker, defender) if self.succeeds else (defender, attacker)
        self.builder, self.patterns = defender if game.edge_loses else attacker, list[Needs]()
        self.steps = [variant({"pass": [[], s["replies"]]} if "replies" in s else s) for s in stated["steps"]]
        self.turns = Game("strong", [[], []], [], 0, 0) if stated.get("untimed") else game  # Whose turns are used.
        self.never_hurts = not game.edge_loses and game.picker is None
        self.counting = not self.never_hurts or self.turns.listed is not None
        self.separate = not self.counting and self.turns.alternate(0) and game.name != "biased_strong"

    def check(self) -> None:
        game, start, stated = self.game, self.game.start, self.stated
        if stated.get("untimed"):
            enough = game.listed is None or len(game.listed) - start.clock >= size(start.free)
            require(game.alternate(start.clock) and enough, "`untimed`")
            start = start._replace(clock=game.owner(start.clock) or 0)
        require(sum(bool(stated.get(field)) for field in ("steps", "reduction", "dual")) == 1, "a strategy's fields")
        if not self.steps:
            return self.reduction(**stated["reduction"]) if stated.get("reduction") else self.dual(**stated["dual"])
        require(all(sorted(p) == list(game.vertices) for p in stated["symmetries"]), "the permutations")
        if stated["steps"] == ["stealing"]:
            require(self.separate and not self.succeeds and game.mover(game.start) == self.prover, "`stealing`")
            return require(not any(start.held) and game.edges[0] == game.edges[1] and all(game.edges[0]), "`stealing`")
        require(len(game.vertices) <= 16384 and has_shape(stated["steps"], ["STEP", ...], game.vertices), "the steps")
        self.read_patterns(stated.get("patterns", []), self.read_links())
        self.follow(len(self.steps) - 1, self.tidy(start))

    def read_links(self) -> list[int]:  # Returns the indices of the permutations that lead to a pattern.
        weights, leading, uses = list[int](), set[int](), Counter(link for step in self.steps for link in links(*step))
        for index, (kind, content) in enumerate(self.steps):  # Only an earlier step has a weight yet.
            weights.append(min(6, 1 + sum(weights[link] for link in links(kind, content))))
            if kind == "pattern" or leading.intersection(links(kind, content)):
                leading.add(index)
        self.shared = {link: dict[Position, int]() for link in uses if uses[link] >= 2 and weights[link] >= 6}
        return [self.steps[index][1][0] for index in leading if self.steps[index][0] == "turn"]

    def read_patterns(self, patterns: list[Any], turned: list[int]) -> None:
        game, symmetries, opposing = self.game, self.stated["symmetries"], self.game.edges[1 - self.attacker]
        require(has_shape(patterns, ["PATTERN", ...], game.vertices), "the vertices of the patterns")
        named = {*turned, *(p["image"][0] for p in patterns if "image" in p)} if patterns else set()
        for p in (p for index, p in enumerate(symmetries) if index in named):
            require(all({image(p, e) for e in family} == set(family) for family in game.edges), "the symmetries")
        for kind, content in map(variant, patterns):
            if kind == "edge":
                edge, area = game.edges[self.attacker][content[0]], 1 << content[1]
                self.patterns.append((edge & ~area, area, 0, dict.fromkeys(opposing, 0), 1))
            elif kind == "image":
                p, (stones, area, gone, margins, length) = symmetries[content[0]], self.patterns[content[1]]
                margins = {image(p, e): margin for e, margin in margins.items()}
                self.patterns.append((image(p, stones), image(p, area), image(p, gone), margins, length))
            else:
                self.patterns.append(self.needs_of_move(content[0], content[1], dict.fromkeys(opposing, 0)))

    def needs_of_move(self, v: int, cases: list[Any], margins: dict[int, int]) -> Needs:
        stones, area, gone, length, unanswered = 0, 0, 0, 0, (1 << len(self.game.vertices)) - 1
        for kind, (index, named) in map(variant, cases):
            its_stones, its_area, its_gone, its_margins, its_length = self.patterns[index]
            answered = unanswered & ~its_area & (~bits(named) if kind == "outside" else 1 << named)
            margins = {e: m if e >> v & 1 else max(m, its_margins[e] + bool(e & answered)) for e, m in margins.items()}
            stones, area, length = stones | its_stones, area | its_area, max(length, its_length)
            gone |= its_gone & ~answered if size(answered) == 1 else its_gone
            unanswered &= ~answered
        require(cases and length < 255, "the cases of a pattern")
        stones, gone = stones | ((gone | unanswered) & area), gone | unanswered
        return stones & ~(1 << v), (area & ~stones) | 1 << v, gone & ~stones & ~(1 << v), margins, length + 1

    def reduction(self, pairs: list[list[int]], parts: list[Any]) -> None:
        game, start, named = self.game, self.game.start, [v for vs in pairs + [p for p, _ in parts] for v in vs]
        require(len(set(named) & set(game.vertices)) == len(named), "the vertices of a reduction")
        paired, sets, mover = [bits(pair) for pair in pairs], [bits(part) for part, _ in parts], game.mover(start)
        require(inside(union(paired), start.free) and inside(start.offer, union(sets[:1])), "a reduction's state")
        require(mover is not None and all(map(all, start.edges)), "a reduction, since play is over")
        splits = self.separate and not self.succeeds and (not parts or (game.one_sided and mover == self.attacker))
        require(self.separate or not pairs if len(parts) == 1 else splits, "the separation of a reduction's parts")
        for e in game.edges[self.opponent] + ([] if self.never_hurts else game.edges[self.prover]):
            require(any(inside(p, e) for p in paired) or any(inside(e, s) for s in sets), "the edges of a reduction")
        x, y = size(start.free & ~bits(named)), size(start.free & union(game.edges[0]))
        rounds = x % sum(game.bias) == 0 and (game.picker is None or x == 0 or size(start.free) >= x + 2 * y)
        require(self.never_hurts or rounds, "the vertices that a reduction leaves out")
        for (part, inner), vertices in zip(parts, sets):
            require(increasing(part) and all(inner[f] == self.stated[f] for f in ("attacker", "succeeds")), "a part")
            number = {v: index for index, v in enumerate(part)}  # This keeps the order of the edges.
            edges = [[image(number, e) for e in family if inside(e, vertices)] for family in game.edges]
            owners, offer = [game.owners[v] for v in part], image(number, start.offer & vertices)
            Strategy(Game(game.convention, edges, owners, start.clock, offer), inner).check()

    def dual(self, transversals: list[list[int]], strategy: Any) -> None:
        game, on_board = self.game, has_shape(transversals, ["SET", ...], self.game.vertices)
        require(game.name == "maker_breaker" and self.separate and not self.succeeds and on_board, "a dual")
        edges = sorted(set(map(bits, transversals)), key=members)
        require(all(t & e for t in edges for e in game.edges[0]), "the transversals")
        require(strategy["attacker"] == "one" and strategy["succeeds"], "the aim of a dual's strategy")
        owners = [{"one": "two", "two": "one"}.get(owner) for owner in game.owners]
        Strategy(Game(game.convention, [edges, []], owners, 1 - game.start.clock, 0), strategy).check()

    def moves_left(self, pos: Position) -> int:  # Only with counting, since there are infinitely many without it.
        turns, free = self.turns, size(pos.free)
        if turns.picker is not None:
            return (free + (turns.last == self.builder)) // 2
        clocks = range(pos.clock, pos.clock + free if turns.listed is None else turns.clocks)
        return sum(turns.owner(clock % turns.clocks) == self.builder for clock in clocks)

    def is_answered(self, clock: int) -> bool:
        turns, builder, rest = self.turns, self.builder, (self.turns.listed or [])[clock:]
        single = turns.bias[builder] == 1 and (builder == 1 or clock >= turns.opening - 1)
        return self.never_hurts and (single if turns.listed is None else (builder, builder) not in zip(rest, rest[1:]))

    def attacks_freely(self, pos: Position) -> bool:
        return self.succeeds and self.never_hurts and not pos.edges[self.opponent]

    def tidy(self, pos: Position) -> Position:
        if self.counting:
            left = self.moves_left(pos)
            pos = pos.keep(self.builder, (e for e in pos.edges[self.builder] if size(e) <= left))
        return pos._replace(free=union(map(union, pos.edges))) if self.never_hurts else pos

    def is_legal(self, pos: Position, move: list[int]) -> bool:
        offer_is_due = self.turns.picker is not None and not pos.offer and size(pos.free) >= 2
        available = self.never_hurts or inside(bits(move), pos.offer or pos.free)
        return available and len(move) == (2 if offer_is_due else 1) and increasing(move)

    def after(self, pos: Position, mover: int, move: list[int]) -> Position:  # An empty move is a pass.
        if len(move) == 2:
            return self.tidy(pos._replace(offer=bits(move)))
        pos = pos.give(mover, bits(move)).give(1 - mover, pos.offer) if pos.offer else pos.give(mover, bits(move))
        return self.tidy(pos._replace(offer=0, clock=self.turns.next(pos.clock)))

    def follow(self, link: int, pos: Position) -> int:  # Checks that the step holds, and returns its zone.
        completed = 0 if 0 in pos.edges[0] else 1 if 0 in pos.edges[1] else None
        if completed is not None or not pos.edges[self.builder] or self.turns.mover(pos) is None:
            require((completed == self.builder) == self.succeeds, "a play, which ends against the prover")
            return pos.free if pos.edges[self.builder] else 0
        (kind, content), zones, key = self.steps[link], self.shared.get(link, {}), pos._replace(held=())
        if key not in zones:  # A shared step remembers its zones.
            require(kind != "stealing", "`stealing`")
            zone = getattr(self, f"step_{kind}")(pos, content)
            risky = union(e for e in pos.edges[self.opponent] if size(e) <= 2) if self.succeeds else 0
            zones[key] = (zone | risky) & pos.free if self.never_hurts else pos.free
        return zones[key]

    def step_end(self, pos: Position, _: Any) -> int:
        completions, held_back = members(pos.completions(self.prover)), self.turns.last and size(pos.free) % 2
        chosen = self.game.name == "chooser_picker" and not pos.offer and len(completions) > held_back
        require(chosen or (self.never_hurts and self.turns.mover(pos) == self.prover and completions), "`end`")
        return 1 << completions[0] if self.succeeds else pos.free

    def step_play(self, pos: Position, content: Any) -> int:
        move, link = [v for v in content[0] if v is not None], content[1]
        require(self.turns.mover(pos) == self.prover and self.is_legal(pos, move), "`play`")
        zone, taken = self.follow(link, self.after(pos, self.prover, move)), bits(move)
        needed = any(e & taken and inside(e, zone | taken) for e in pos.edges[self.prover])
        return zone if self.attacks_freely(pos) and not needed else zone | taken

    def step_pass(self, pos: Position, content: Any) -> int:
        require(self.turns.mover(pos) == self.opponent, "the mover in `replies` or `pass`")
        replies = [([v for v in move if v is not None], link) for move, link in content[1]]
        replies = [(move, link) for move, link in replies if self.is_legal(pos, move)]
        passes: list[Any] = [([], link) for link in content[0] if self.never_hurts]
        zones = [self.follow(link, self.after(pos, self.opponent, move)) for move, link in passes + replies]
        require(self.never_hurts or self.are_enough(pos, [move for move, _ in replies]), "the opponent's moves")
        return self.zone_of_replies(pos, bits(move[0] for move, _ in replies), zones) if self.never_hurts else pos.free

    def are_enough(self, pos: Position, moves: list[list[int]]) -> bool:
        listed, dominators = union(map(bits, moves)), {v: pos.dominators(v) for v in members(pos.free)}
        if pos.offer:
            return all(dominators[v] & listed for v in members(pos.offer))
        if self.turns.picker is None or size(pos.free) == 1:  # Never helps, or the one vertex that is left over.
            return inside(pos.free, union(dominators[v] for v in members(listed)))
        forces = self.game.name == "chooser_picker" and not (self.turns.last and size(pos.free) % 2)
        offers = {frozenset((dominators[u], dominators[v])) for u, v in moves}  # Twins have the same dominators.
        matched = all(frozenset(pair) in offers for pair in combinations(dominators.values(), 2))
        return matched or (forces and any(bits(move) in pos.edges[self.builder] for move in moves))

    def zone_of_replies(self, pos: Position, listed: int, zones: list[int]) -> int:
        zones_count = self.succeeds or not self.counting
        opened = reduce(int.__and__, zones if zones_count else [], pos.free & ~listed)
        moves_next = self.turns.owner(self.turns.next(pos.clock)) == self.prover
        threats = pos.completions(self.prover) if moves_next and not pos.completions(self.opponent) else 0
        left = opened if not threats else opened & threats if size(threats) == 1 else 0
        require(all(pos.dominators(v) & ~opened for v in members(left)), "the opponent's moves")
        if not self.succeeds:
            return union(zones) if zones_count and not opened else pos.free
        passed_on = not left and (size(threats) >= 2 or threats & listed or not pos.edges[self.opponent])
        return union(zones) | bits(members(threats)[:2]) if passed_on else pos.free

    def step_zones(self, pos: Position, entries: Any) -> int:
        common = reduce(int.__and__, (bits(vertices) for vertices, _ in entries), pos.free)
        require(self.attacks_freely(pos) and self.turns.mover(pos) == self.opponent and not common, "`zones`")
        for vertices, link in entries:
            self.follow(link, self.after(pos.restrict(self.prover, bits(vertices)), self.opponent, []))
        return pos.free

    def step_turn(self, pos: Position, content: Any) -> int:
        p, link = self.stated["symmetries"][content[0]], content[1]
        edges, held = tuple(frozenset(image(p, e) for e in f) for f in pos.edges), tuple(image(p, h) for h in pos.held)
        zone = self.follow(link, Position(edges, image(p, pos.free), pos.clock, image(p, pos.offer), held))
        return bits(v for v in members(pos.free) if zone >> p[v] & 1)

    def step_pairs(self, pos: Position, content: Any) -> int:
        pairs, stopped = [bits(pair) for pair in content[0]], self.opponent if self.succeeds else self.builder
        paired, rest = union(pairs), pos.keep(stopped, (e for e in pos.edges[stopped] if all(p & ~e for p in pairs)))
        require(size(paired) == 2 * len(pairs), "`pairs`, which overlap")
        if not self.succeeds and not rest.edges[self.builder]:
            require(self.is_answered(pos.clock) or (self.game.name == "chooser_picker" and not pos.offer), "`pairs`")
            return paired
        require(self.separate and not (self.succeeds and paired & union(rest.edges[stopped])), "`pairs`")
        zone = self.follow(content[1], self.tidy(rest.give(self.opponent, paired)._replace(held=pos.held)))
        return zone | paired if not self.succeeds else pos.free if pos.edges[self.opponent] else zone

    def step_potential(self, pos: Position, _: Any) -> int:
        allowed, ahead = self.is_answered(pos.clock), self.turns.mover(pos) == self.builder
        if self.game.name == "picker_chooser":
            allowed, ahead = not pos.offer, self.turns.last == self.builder and size(pos.free) % 2 == 1
        potential = sum(2 ** (64 - min(size(e), 64)) for e in pos.edges[self.builder])  # In units of 2^-64.
        require(allowed and not self.succeeds and potential < (2**63 if ahead else 2**64), "`potential`")
        return pos.free

    def step_parts(self, pos: Position, entries: Any) -> int:
        builder, sets = self.builder, [bits(vertices) for vertices, _ in entries]
        require(self.separate and not self.succeeds and self.turns.mover(pos) == builder, "`parts`")
        require(not pos.edges[1 - builder] and sum(map(size, sets)) == size(union(sets)), "`parts`")
        require(all(any(inside(e, s) for s in sets) for e in pos.edges[builder]), "`parts`, which miss an edge")
        return union([self.follow(link, self.tidy(pos.restrict(builder, bits(s)))) for s, link in entries])

    def step_part(self, pos: Position, content: Any) -> int:
        require(self.attacks_freely(pos), "`part`")
        return self.follow(content[1], self.tidy(pos.restrict(self.prover, bits(content[0]))))

    def step_weak(self, pos: Position, link: int) -> int:
        require(self.never_hurts and not self.succeeds, "`weak`")
        return self.follow(link, self.tidy(pos.keep(self.prover, [])))

    def step_threats(self, pos: Position, vertices: list[int]) -> int:
        turns, clock, taken, answers, risky = self.turns, pos.clock, 0, 0, 0
        for vertex, answer in zip_longest(vertices[::2], vertices[1::2]):
            taken |= 1 << vertex
            require(self.never_hurts and turns.owner(clock) == self.prover and not taken & answers, "`threats`")
            lacking, clock = {e & ~taken for e in pos.edges[self.prover]}, turns.next(clock)
            if 0 in lacking:
                return taken | answers | risky if self.succeeds else pos.free
            opposing = [e & ~answers for e in pos.edges[self.opponent] if not e & taken]
            require(all(size(e) >= 2 for e in opposing) and turns.owner(clock) == self.opponent, "`threats`")
            require(answer is not None and 1 << answer in lacking and not answers >> answer & 1, "`threats`")
            risky |= union(e for e in opposing if size(e) == 2)
            answers, clock = answers | 1 << answer, turns.next(clock)
        raise ValueError("a list of `threats` runs out")

    def step_pattern(self, pos: Position, index: int) -> int:
        (stones, area, gone, margins, length), held = self.patterns[index], pos.held[self.attacker]
        require(self.succeeds and self.never_hurts and self.turns.mover(pos) == self.prover, "`pattern`")
        require(self.turns.alternate(pos.clock) and (not self.counting or length <= self.moves_left(pos)), "`pattern`")
        require(inside(stones, held) and inside(area, held | pos.free) and not gone & pos.free, "a pattern's needs")
        spare = {e: size(e & pos.free) - margins[e] for e in margins if inside(e, pos.free | pos.held[self.opponent])}
        require(min(spare.values(), default=1) >= 1, "a pattern's margins")
        return area | union(e for e in spare if spare[e] == 1)


def record(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(fields)) == len(fields), "the fields, since one is repeated")
    return dict(fields)


def verify(whole: Any, full: bool) -> str:
    require(has_shape(whole, {"format": range(1, 3), "couplet": {"certificate": dict}}), "the envelope")
    if len(claim := whole["couplet"]["certificate"]) == 1 and variant(claim)[0] in OTHER_CLAIMS:
        raise NotImplementedError(f"this program checks listed boards in the conventions {', '.join(PLAYERS)}")
    require(has_shape(claim, {"game": {"game": "GAME", "result": str, "strategies": ["STRATEGY", ...]}}), "its shape")
    stated, result, game = claim["game"]["game"], claim["game"]["result"], valid_game(**claim["game"]["game"])
    names, strategies = PLAYERS[game.name], [Strategy(game, strategy) for strategy in claim["game"]["strategies"]]
    draws = sorted((s.attacker, s.succeeds) for s in strategies) == [(0, False), (1, False)]
    require(draws or (len(strategies) == 1 and (strategies[0].succeeds or game.one_sided)), "the list of strategies")
    require(result == ("Draw" if draws else names[strategies[0].prover]), "the result")
    for strategy in strategies:
        require(strategy.builder == 0 or not game.one_sided, "the attacker")
        strategy.check()
    return f"{'neither side' if draws else result} wins {describe(game, stated['board']['vertices'], full)}"


def describe(game: Game, labels: list[Any], full: bool) -> str:
    names, start, mover = PLAYERS[game.name], game.start, game.mover(game.start)
    rules = f"bias {game.bias[0]}:{game.bias[1]}" + (f", opening {game.opening}" if game.restart else "")
    rules = f"{len(game.listed)} turns, {len(game.edges[1])} edges of White's" if game.listed is not None else rules
    rules = f"{names[game.last]} last" if game.picker is not None else rules
    text = f"the game {game.name} ({rules}) on {len(labels)} vertices and {len(game.edges[0])} edges, with "
    text += f"{size(union(start.held))} taken and {'nobody' if mover is None else names[mover]} to move"
    sets = [("free", start.free), ("on offer", start.offer), *((f"{n} holds", h) for n, h in zip(names, start.held))]
    sets += [(f"edge of {name}'s", e) for name, edges in zip(names, game.edges) for e in edges]
    lines = [f"clock: {start.clock}", *(f"turn {c}: {names[side]}" for c, side in enumerate(game.listed or []))]
    listing = (f"{title}: {json.dumps([labels[v] for v in members(vertices)])}" for title, vertices in sets)
    return "\n  ".join([text, *lines, *listing]) if full else text


def check_file(path: str) -> int:
    whole = None
    try:
        with open(path, "rb") as file:
            whole = json.load(file, object_pairs_hook=record, parse_int=lambda n: -0.0 if n == "-0" else int(n))
        status, verdict = 0, f"verified: {verify(whole, '--full' in sys.argv)}"
    except (OSError, ValueError, IndexError, RuntimeError, MemoryError) as error:  # No shape allows a negative index.
        beyond = whole is not None and isinstance(error, (NotImplementedError, RecursionError, MemoryError))
        status, verdict = (3, f"not checked: {str(error) or 'out of memory'}") if beyond else (1, f"refused: {error}")
    print(f"{path}: {verdict}".encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
    return status


if __name__ == "__main__":
    sys.setrecursionlimit(200_000)  # A long strategy needs a deep stack, and only a new thread can be given one.
    threading.stack_size(255 * 2**20)
    statuses = list(ThreadPoolExecutor(1).map(check_file, (a for a in sys.argv[1:] if a not in ("--full", "--help"))))
    sys.exit(1 if 1 in statuses else max(statuses) if statuses else __doc__)
