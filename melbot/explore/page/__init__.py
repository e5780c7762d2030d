"""The report page: one HTML file with a model's figures, its charts and its tree."""

from melbot.explore.page.document import report_page

__all__ = ["report_page"]
