"""Stand-ins for the interfaces of other libraries. docs/learning.md describes each."""
