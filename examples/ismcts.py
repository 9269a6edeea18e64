"""Information Set MCTS (Cowling, Powley and Whitehouse, 2012) on the public API, for both games.

Run it with `python examples/ismcts.py tower`.
"""

import math
import sys
from dataclasses import dataclass, field

import airparade as ap


@dataclass
class Node:
    visits: int = 0
    available: int = 0
    total: float = 0
    children: dict[int, "Node"] = field(default_factory=dict)

    def bound(self) -> float:
        return self.total / self.visits + 2 * math.sqrt(math.log(self.available) / self.visits)


def descend(root: Node, state: ap.State, rng: ap.Rng) -> list[Node]:
    """Follow the tree in one sampled game, until it grows by a node or the game ends."""
    path = [root]
    while not state.done and (len(path) == 1 or path[-1].visits):
        options = {a: path[-1].children.setdefault(a, Node()) for a in state.legal_actions()}
        for node in options.values():
            node.available += 1
        untried = [action for action, node in options.items() if not node.visits]
        action = rng.choice(untried) if untried else max(options, key=lambda a: options[a].bound())
        state.apply(action)
        path.append(options[action])
    return path


def ismcts(view: ap.View, rng: ap.Rng, iterations: int = 600) -> int:
    """A policy: it is handed a view, so it cannot see its own cards."""
    root, state = Node(), view.sample(rng)
    for _ in range(iterations):
        path = descend(root, view.sample(rng, out=state), rng)
        score = state.rollout("random", rng)
        for node in path:
            node.visits += 1
            node.total += score
    return max(root.children, key=lambda action: root.children[action].visits)


if __name__ == "__main__":
    game = ap.load(sys.argv[1] if len(sys.argv) > 1 else "air-parade")
    print(ap.compare(game, ismcts, "random", games=30))
