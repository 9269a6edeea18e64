"""`tips`: a partner with the habits that the game itself advises."""
