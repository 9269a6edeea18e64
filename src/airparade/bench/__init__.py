"""The benchmark that `airparade bench` runs. docs/performance.md has the method."""
