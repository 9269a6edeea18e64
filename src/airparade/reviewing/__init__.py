"""Reviewing a game: what all the cards show in hindsight, and a verdict on each move."""
