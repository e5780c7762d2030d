"""Sphinx's settings."""

from pathlib import Path

from melbot import __version__

project = "Melbot"
release = __version__
root_doc = "README"
extensions = ["myst_nb"]

# Headings get the anchors that a code host gives them, so one link serves both.
myst_heading_anchors = 6
myst_enable_extensions = ["deflist"]
nb_execution_mode = "off"
highlight_language = "text"
# Typographic quotes and dashes would spoil "wordle" and --exact for one who copies them.
smartquotes = False
add_module_names = False
toc_object_entries = False

html_theme = "furo"
html_title = f"Melbot {release}"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_show_copyright = False
html_use_index = False
# The button that shows a page's source then hands out a notebook as a notebook.
html_sourcelink_suffix = ""
html_search_scorer = str(Path(__file__).with_name("scorer.js"))
