"""What a policy is, and how games are played with policies.

    policies --seat_policies--> Lineup --_playouts--> Playouts --asks--> a Driver for each policy
                                                                           CompiledDriver --> Team
                                                                           ArrayDriver
                                                                           PythonDriver

A `Lineup` says who sits where, and nothing else does. `Playouts` holds many games with their seats'
memories, rebuilds those memories from the history, and plays the games on. It asks each policy
three things through its `Driver`, each for many games at once: to observe a move, to choose, and
for its chances. `simulate`, `States`, `Belief` and the searches are callers of `Playouts`.

Where every seat is compiled, the fast path is the engine's own `recall` and `play_moves` on a
`Team`, which is the line-up as native code sees it.
"""
