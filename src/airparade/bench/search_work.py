"""What a user's own search asks of the engine."""

from __future__ import annotations

import importlib
import logging
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import airparade as ap
from airparade.bench.network_work import Layers, random_layers
from airparade.bench.timing import Row, Step

MIDDLE = (658, 256, 64, 21)
WIDE = (658, 512, 512, 21)
GAMES = 256
HANDS = 128
LATEST_TURN = 60
HIDDEN = 64
_ONNX_OPSET = 17
_ONNX_FORMAT = 8


def roots() -> ap.States:
    """Games of `learned`, from all their stages."""
    game = ap.load("hanabi")
    ends = [game.new(seed).play_out("learned", ap.Rng(0)) for seed in range(GAMES)]
    return ap.States.of(
        end.at_turn(seed % min(LATEST_TURN, end.turn)) for seed, end in enumerate(ends)
    )


def evaluating(sizes: tuple[int, ...], precision: str) -> Step:
    network = ap.Network(random_layers(sizes), precision=precision)
    states = roots()
    return lambda: len(network.evaluate(states)[0])


def _onnx_model(layers: Layers) -> bytes:
    onnx = importlib.import_module("onnx")
    make = onnx.helper
    nodes = [make.make_node("Cast", ["obs"], ["in0"], to=onnx.TensorProto.FLOAT)]
    tensors = []
    for at, (weights, bias) in enumerate(layers):
        tensors.append(onnx.numpy_helper.from_array(weights, f"weights{at}"))
        tensors.append(onnx.numpy_helper.from_array(bias, f"bias{at}"))
        nodes.append(make.make_node("Gemm", [f"in{at}", f"weights{at}", f"bias{at}"], [f"out{at}"]))
        nodes.append(make.make_node("Relu", [f"out{at}"], [f"in{at + 1}"]))
    obs = make.make_tensor_value_info("obs", onnx.TensorProto.UINT8, [None, len(layers[0][0])])
    last = make.make_tensor_value_info(f"out{len(layers) - 1}", onnx.TensorProto.FLOAT, [None] * 2)
    graph = make.make_graph(nodes[:-1], "network", [obs], [last], tensors)
    opsets = [make.make_opsetid("", _ONNX_OPSET)]
    model = make.make_model(graph, opset_imports=opsets, ir_version=_ONNX_FORMAT)
    return bytes(model.SerializeToString())


def onnx_logits(sizes: tuple[int, ...], in_int8: bool) -> Step:
    runtime = importlib.import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    model = _onnx_model(random_layers(sizes))
    session = runtime.InferenceSession(_in_int8(model) if in_int8 else model, options)
    states = roots()
    return lambda: len(session.run(None, {"obs": states.observations()})[0])


def _in_int8(model: bytes) -> bytes:
    quantization = importlib.import_module("onnxruntime.quantization")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.onnx")
        path.write_bytes(model)
        logging.disable(logging.WARNING)  # it advises a step that a plain network does not need
        try:
            quantization.quantize_dynamic(path, path)
        finally:
            logging.disable(logging.NOTSET)
        return path.read_bytes()


def new_networks() -> Step:
    layers = random_layers(MIDDLE)
    return lambda: len([ap.Network(layers)])


def believing(all_at_once: bool) -> Step:
    network = ap.Network(random_layers(MIDDLE))
    states = roots()
    if all_at_once:
        return lambda: len(ap.Beliefs(states, network, HANDS))
    return lambda: len([ap.Belief(state.view(), network, max_hands=HANDS) for state in states])


def recurrent_moves(calls: int) -> Step:
    """The policy is a cheap one, and never plays a card, so that its games last."""
    game = ap.load("hanabi")
    hints = np.arange(game.num_actions) >= 2 * game.hand_size
    weights = np.where(hints, 1, 0.001) * (np.arange(game.num_actions) // game.hand_size != 1)

    def cautious(obs: Any, mask: Any, hidden: Any) -> tuple[Any, Any]:
        return np.broadcast_to(weights, mask.shape), np.tanh(hidden + obs[:, :HIDDEN])

    policy = ap.ArrayPolicy(cautious, hidden=HIDDEN)

    def step() -> int:
        states = ap.States.new(game, range(GAMES))
        for _ in range(calls):
            states.play(policy, ap.Rng(0), LATEST_TURN // calls)
        return int(states.turn.sum())

    return step


def taking(moves: int) -> Step:
    states = ap.States.new(ap.load("hanabi"), range(GAMES))
    rng = ap.Rng(0)
    for _ in range(moves):
        states.apply(states.choose("random-safe", rng))
    rows = np.arange(GAMES)[::-1].copy()
    return lambda: len(states.take(rows))


def rows() -> Iterator[Row]:
    for sizes in MIDDLE, WIDE:
        name = f"evaluate {'-'.join(map(str, sizes))}"
        for precision, peer in ("float32", "float32"), ("int16", "int8"):
            ours = partial(evaluating, sizes, precision)
            theirs = partial(onnx_logits, sizes, peer == "int8")
            yield Row(f"{name}, {precision}", "rows", ours, f"ONNX Runtime, {peer}", theirs)
    yield Row("a new Network 658-256-64-21", "calls", new_networks)
    one_by_one = partial(believing, False)
    yield Row(
        "Beliefs of 256 games", "games", partial(believing, True), "a Belief each", one_by_one
    )
    stepping = partial(recurrent_moves, LATEST_TURN)
    at_once = partial(recurrent_moves, 1)
    yield Row("recurrent policy, 60 calls", "moves", stepping, "one call of 60 moves", at_once)
    yield Row(
        "take, after 32 moves", "rows", partial(taking, 32), "at the deal", partial(taking, 0)
    )
