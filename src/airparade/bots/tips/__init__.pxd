# The parts of the tips bot.
