"""Self-play in PyTorch with Other-Play (Hu and others, 2020), on a small game.

Each seat sees its own renaming of the suits, so no convention can rest on one of them. The learner
is advantage actor-critic. PyTorch is no dependency of airparade: install it first.
"""

from typing import Any

import torch

import airparade as ap

GAME = ap.load("hanabi", suits=2, hand_size=2, hints=3, booms=1, keep_score_on_boom=True)
GAMES, STEPS = 512, 8  # in one update


def forward(network: Any, obs: Any, mask: Any) -> tuple[Any, Any]:
    """The policy, and the points still to come."""
    out = network(torch.as_tensor(obs).float())
    logits = out[:, :-1].masked_fill(~torch.as_tensor(mask), -1e9)
    return torch.distributions.Categorical(logits=logits, validate_args=False), out[:, -1]


def score(network: Any) -> float:
    policy = ap.ArrayPolicy(lambda obs, mask: forward(network, obs, mask)[0].probs, greedy=True)
    return ap.simulate(GAME, policy, games=2000, seed=1).mean


def train(updates: int = 400) -> list[float]:
    torch.manual_seed(0)
    network = torch.nn.Sequential(
        torch.nn.Linear(GAME.observation_size, 128),
        torch.nn.ReLU(),
        torch.nn.Linear(128, GAME.num_actions + 1),
    )
    optimiser = torch.optim.Adam(network.parameters(), lr=3e-3)
    batch = ap.Batch(GAME, GAMES, shuffle_suits=True)
    obs, mask = batch.reset()
    scores = []
    for update in range(updates + 1):
        if update % 50 == 0:
            scores.append(score(network))
            print(f"{update * GAMES * STEPS:>9,} steps: {scores[-1]:.2f} of {GAME.max_score}")
        steps = []
        for _ in range(STEPS):
            policy, value = forward(network, obs, mask)
            action = policy.sample()
            obs, mask, reward, done = batch.step(action.numpy())
            steps.append((policy, action, value, torch.tensor(reward), torch.tensor(done)))
        to_come, loss = forward(network, obs, mask)[1].detach(), torch.zeros(())
        for policy, action, value, gained, ended in reversed(steps):
            to_come = gained + 0.99 * to_come * ~ended
            advantage = to_come - value
            gain = policy.log_prob(action) * advantage.detach() + 0.03 * policy.entropy()
            loss = loss + (0.5 * advantage**2 - gain).mean()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
    return scores


if __name__ == "__main__":
    train()
