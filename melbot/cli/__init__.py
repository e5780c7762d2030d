"""The `melbot` command. Each command loads numpy and the like only when it runs."""

from melbot.cli.app import main

__all__ = ["main"]
