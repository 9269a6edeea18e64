# The exact odds of an endgame of Air Parade. search.pxd has the method.
