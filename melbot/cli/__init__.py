"""The `melbot` command. Each module is one command, and imports its work only when it runs."""

from melbot.cli.app import main

__all__ = ["main"]
