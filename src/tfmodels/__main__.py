"""`python -m tfmodels`."""

from tfmodels.cli import main

if __name__ == "__main__":
    main()
