"""The manual as a site, which `make docs` builds with Sphinx. Start at `__main__.py`."""
