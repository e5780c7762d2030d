"""The compiled branch and bound. `state` says what it works on, and `descent` is its main loop."""
