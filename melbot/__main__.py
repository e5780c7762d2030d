"""`python -m melbot`."""

from melbot.cli import main

if __name__ == "__main__":
    main()
