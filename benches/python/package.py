"""The speed of the Python package, which must be installed."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import couplet

FIRST_ANSWER = """
import time
start = time.perf_counter()
import couplet
assert couplet.Session().eval("winner(strong(tictactoe))") is couplet.Draw
print(time.perf_counter() - start)
"""


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    c = couplet.Session()
    c.eval("fn degree_in(edges, vertex) = count(edge for edge in edges if vertex in edge)")
    small, large = list(range(10**6)), [n * 10**12 for n in range(10**6)]
    c["large"] = large
    starts = [float(subprocess.check_output([sys.executable, "-c", FIRST_ANSWER])) for _ in range(11)]
    jobs: list[tuple[str, float, Callable[[], object], int]] = [
        ('`c.call("gcd", 12, 18)`', 20e-6, lambda: c.call("gcd", 12, 18), 100_000),
        ("a call of a user's function with two sets", 20e-6, lambda: c.call("degree_in", [{1, 2}, {1}], 1), 100_000),
        ("a million integers, into Couplet", 0.2, lambda: c.__setitem__("small", small), 11),
        ("a million integers, out of Couplet", 0.2, lambda: c["large"], 11),
        ("a million integers, there and back", 0.2, lambda: c.call("reverse", large), 11),
    ]
    print("| Job | Target, ms | Median, ms |\n|---|---|---|")
    print(
        f"| `import couplet`, a session and the winner of tic-tac-toe | 100 | {1e3 * statistics.median(starts):.3g} |"
    )
    for name, target, work, repeats in jobs:
        print(f"| {name} | {1e3 * target:g} | {1e3 * median_seconds(work, repeats):.3g} |")


if __name__ == "__main__":
    main()
