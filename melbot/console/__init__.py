"""The game, the assistant and a solver's round in a terminal."""
