"""The trainer's gradients against PyTorch's autograd, and its optimiser against PyTorch's Adam."""

import numpy as np
import pytest

import airparade as ap
from airparade.bots.learned._brain import Learned
from airparade.bots.learned.weights import CONVENTIONS, PARADE_FACTS, TOWER_FACTS
from airparade.training import soap
from airparade.training.recipes import RECIPES
from airparade.training.trainer import Trainer, Worker

torch = pytest.importorskip("torch")

LESSON = {
    "trace_decay": 0.7,
    "discount": 0.98,
    "entropy_bonus": 0.3,
    "forfeit": 0.4,
    "least_slope": 0,
    "least_error": 0,
}
MOVES_IN_A_PIECE = 128
PADDING = 16  # of each input's outputs
PUT_DOWN = 1  # Tower's action, and its output
SEED = 3


def random_trainer(game, inputs):
    trainer = Trainer(game, inputs, RECIPES[inputs], 0, 1)
    for learner in trainer.learners:
        _, hidden, last = learner.shape.matrices(learner.weights)
        hidden[-1] = np.random.default_rng(1).normal(0, 0.1, hidden[-1].shape)
        last[:] = np.random.default_rng(2).normal(0, 0.05, last.shape)
    if inputs == TOWER_FACTS:  # for a long game
        trainer.policy.shape.matrices(trainer.policy.weights)[2][-1, PUT_DOWN] = -9
    return trainer


def tensors_of(network):
    matrices = network.rows * network.unit, *network.layers()
    return [torch.tensor(it, dtype=torch.float64, requires_grad=True) for it in matrices]


def answers(network, inputs):
    """[input, output]"""
    table, hidden, last = network
    embedded = torch.stack([table[rows].sum(0) for rows in inputs]).relu()
    return (embedded @ hidden[:-1] + hidden[-1]).relu() @ last[:-1] + last[-1]


def log_chances(policy, step):
    outputs = answers(policy, step["policy"])
    outputs = torch.nn.functional.pad(outputs, (0, -outputs.shape[1] % PADDING)).flatten()
    logits = [prior + outputs[own] + outputs[shared] for _, prior, own, shared in step["choices"]]
    return torch.stack(logits).log_softmax(0)


@pytest.mark.parametrize(
    ("name", "players", "inputs"),
    [
        ("hanabi", 2, CONVENTIONS),
        ("air-parade", 4, CONVENTIONS),
        ("hanabi", 3, PARADE_FACTS),
        ("tower", 12, TOWER_FACTS),
    ],
)
def test_a_games_gradient_is_autograds(name, players, inputs):
    game = ap.load(name, players=players)
    trainer = random_trainer(game, inputs)
    bot, worker, steps = Learned.in_training(trainer.weights()), trainer.workers[0], []
    worker.learn(bot, SEED, 1, LESSON, steps)
    state = game.new(SEED)
    for step in steps:
        state.apply(step["choices"][step["chosen"]][0])
    assert state.done
    assert name != "tower" or len(steps) > MOVES_IN_A_PIECE

    points = state.score if name == "tower" else sum(state.piles)
    target = points - LESSON["forfeit"] * (points - state.score)
    policy, value = map(tensors_of, bot.weights.networks)
    objective = 0
    for turn, step in reversed(list(enumerate(steps))):
        values = answers(value, step["value"])[:, 0] + step["anchor"]
        baseline = values[-1].item()
        logs = log_chances(policy, step)
        objective += (target - baseline) * logs[step["chosen"]]
        objective -= LESSON["entropy_bonus"] * (logs.exp() * logs).sum()
        objective -= ((target - values) ** 2).sum() / 2
        decay = LESSON["trace_decay"] if turn % MOVES_IN_A_PIECE else 0
        target = baseline + decay * (target - baseline)
        target = step["points"] + LESSON["discount"] * (target - step["points"])
    objective.backward()

    for gradient, network in zip(worker.gradients, (policy, value), strict=True):
        assert np.count_nonzero(gradient.touched) > 100
        for ours, theirs in zip(gradient.matrices, network, strict=True):
            assert abs(ours - theirs.grad.numpy()).max() < 1e-4 * theirs.grad.abs().max()


def test_dropping_small_slopes_keeps_the_gradient_on_average():
    trainer = random_trainer(ap.load("tower"), TOWER_FACTS)
    sums = []
    for least in 0, 0.3:
        worker = Worker(trainer.game, trainer.weights())
        worker.learn(
            Learned.in_training(trainer.weights()),
            0,
            3000,
            LESSON | {"least_slope": least, "least_error": least},
        )
        sums.append([gradient.matrices[0] for gradient in worker.gradients])
    for whole, thinned in zip(*sums, strict=True):
        assert 0 < np.linalg.norm(whole - thinned) < 0.3 * np.linalg.norm(whole)


def test_the_optimiser_is_adam_in_the_gradients_eigenbasis():
    """These gradients all have the same singular vectors, so only their values move."""
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.normal(size=(size, 3)))[0] for size in (5, 4))
    weights, first, second = np.zeros((3, 5, 4), np.float32)
    optimiser = soap.Soap(weights, first, second, 5)
    values = torch.zeros(3, dtype=torch.float64)
    decays = soap.FIRST_DECAY, soap.SECOND_DECAY
    adam = torch.optim.Adam([values], 0.01, decays, soap.TURNED_EPSILON, maximize=True)
    for step in range(1, 40):
        slopes = rng.uniform(1, 1.5, 3) * [9, -3, 1]
        gradient = (left * slopes @ right.T).astype(np.float32)
        optimiser.ascend(optimiser.rows_to_change(np.arange(5), step), gradient, 0.01, step)
        values.grad = torch.tensor(slopes)
        adam.step()
    assert weights == pytest.approx(left * values.numpy() @ right.T, abs=1e-3)
