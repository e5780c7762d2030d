"""Programs that generate and check parts of the project. They are not in the package."""
