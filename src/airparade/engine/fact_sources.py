"""Writes each language's source for the rows of fact_table.py. setup.py runs it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

NOTICE = "Written by the build from engine/fact_table.py. Do not edit."
ARGUMENTS = ("first", "second")  # of the one function behind all the facts

CYTHON_HEAD = f"""# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# {NOTICE}

cimport airparade.engine.facts as facts
from airparade.engine.games cimport Position
from airparade.engine.rules cimport Rules


cdef inline int fact(const Rules* rules, const Position* pos, int number, int first,
                     int second) noexcept nogil:
"""

NUMBA_HEAD = f'''"""{NOTICE}"""

from airparade.numba.calls import Words, jit
from airparade.numba.positions import (
    _between, _fact_of_game, _fact_of_position, hand_size, identities, num_actions, players,
)
'''


def cython_names(facts: Sequence[Any]) -> str:
    lines = [f"from airparade.engine.facts cimport {fact.name}\n" for fact in facts]
    return f"# {NOTICE}\n" + "".join(lines)


def cython_by_number(facts: Sequence[Any]) -> str:
    text = CYTHON_HEAD
    for number, fact in enumerate(facts):
        given = ["rules", "pos"] if fact.of_position else ["rules"]
        given += ARGUMENTS[: len(fact.arguments)]
        text += f"    {'elif' if number else 'if'} number == {number}:\n"
        text += f"        return facts.{fact.name}({', '.join(given)})\n"
    return text + "    return -1\n"


def c_header(facts: Sequence[Any]) -> str:
    text = f"/* {NOTICE} It is part of airparade.h. */\n"
    for number, fact in enumerate(facts):
        names = [argument.name for argument in fact.arguments]
        declared = ["const ap_rules *r"]
        if fact.of_position:
            declared.append("const void *table")
        declared += [f"int {name}" for name in names]
        position = "table" if fact.of_position else "NULL"
        text += f"\n/* {fact.meaning} */\n"
        text += f"static inline int ap_{fact.name}({', '.join(declared)}) {{\n"
        text += f"    return r->call->fact(r, {position}, {number}, {_padded(names)});\n}}\n"
    return text


def numba_module(facts: Sequence[Any]) -> str:
    text = NUMBA_HEAD + f"\n__all__ = {[fact.name for fact in facts]}\n"
    for number, fact in enumerate(facts):
        declared = ["rules: Words"]
        call = "_fact_of_game(rules"
        if fact.of_position:
            declared.append("pos: Words")
            call = "_fact_of_position(rules, pos"
        declared += [f"{argument.name}: int" for argument in fact.arguments]
        checked = [f"_between({it.name}, {it.least}, {it.bound})" for it in fact.arguments]
        text += f"\n\n@jit\ndef {fact.name}({', '.join(declared)}) -> int:\n"
        text += f'    """{fact.meaning}"""\n'
        text += f"    return {call}, {number}, {_padded(checked)})\n"
    return text


def _padded(arguments: list[str]) -> str:
    return ", ".join(arguments + ["0"] * (len(ARGUMENTS) - len(arguments)))


def write_sources(facts: Sequence[Any], package: Path) -> None:
    sources = {
        "engine/fact_names.pxi": cython_names(facts),
        "engine/kernels/fact_numbers.pxd": cython_by_number(facts),
        "include/airparade_facts.h": c_header(facts),
        "numba/fact_functions.py": numba_module(facts),
    }
    for name, text in sources.items():
        path = package / name
        # A file that is written again would be compiled again.
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8")
