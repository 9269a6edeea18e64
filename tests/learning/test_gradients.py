"""The trainer's gradients and its steps of Adam, against PyTorch's."""

import numpy as np
import pytest

import airparade as ap
from airparade.training._trainer import Trainer

torch = pytest.importorskip("torch")

HEAD_ROWS = 34
LAMBDA = 0.7
BONUS = 0.3


def random_trainer(game):
    trainer = Trainer(game, 1)
    noise = np.random.default_rng(1).normal(size=trainer.weights.shape)
    trainer.weights[:, :HEAD_ROWS] = 0.15 * noise[:, :HEAD_ROWS]
    trainer.weights[:, HEAD_ROWS:] = 0.05 * noise[:, HEAD_ROWS:]
    return trainer


def answers(network, inputs):
    embedded = torch.stack([network[HEAD_ROWS:][rows].sum(0) for rows in inputs]).relu()
    hidden = (embedded @ network[:32].reshape(64, 32) + network[32, :32]).relu()
    return hidden @ network[32, 32:] + network[33, 0]


@pytest.mark.parametrize(("name", "players"), [("hanabi", 2), ("air-parade", 4)])
def test_a_games_gradient_is_autograds(name, players):
    game = ap.load(name, players=players)
    trainer = random_trainer(game)
    target, steps, gradient = trainer.trace(3, BONUS)
    state = game.new(3)
    best_scores = []
    for step in steps:
        best_scores.append(state.best_score)
        state.apply(step["actions"][step["chosen"]])
    assert state.done

    weights = torch.tensor(trainer.weights, dtype=torch.float64, requires_grad=True)
    policy, value = weights
    objective = 0
    for step, best_score in zip(reversed(steps), reversed(best_scores), strict=True):
        values = answers(value, step["value"]) + best_score
        baseline = values[1].item()
        logs = (answers(policy, step["policy"]) + torch.tensor(step["priors"])).log_softmax(0)
        objective += (target - baseline) * logs[step["chosen"]]
        objective -= BONUS * (logs.exp() * logs).sum()
        objective -= ((target - values) ** 2).sum() / 2
        target = LAMBDA * target + (1 - LAMBDA) * baseline
    objective.backward()

    for ours, theirs in zip(gradient, weights.grad.numpy(), strict=True):
        assert np.count_nonzero(theirs[HEAD_ROWS:].any(axis=1)) > 300
        assert abs(ours - theirs).max() < 1e-4 * abs(theirs).max()


def test_a_step_is_adams():
    trainer = random_trainer(ap.load("hanabi"))
    value = torch.tensor(trainer.weights[1].copy(), requires_grad=True)
    gradient = trainer.trace(ap.game_seed(5, 0), BONUS)[2][1]
    trainer.step(5, 1, 0, 0.01, BONUS)
    value.grad = torch.tensor(gradient)
    torch.optim.Adam([value], lr=0.01, maximize=True).step()
    clear = (abs(gradient) > 0.05) | (gradient == 0)  # elsewhere the epsilons' places differ
    assert np.count_nonzero(gradient[clear]) > 1000
    assert abs(trainer.weights[1] - value.detach().numpy())[clear].max() < 1e-4
