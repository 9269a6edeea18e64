# The parts of the hat bot.
