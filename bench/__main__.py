"""Runs every suite, or the one that is named, with the arguments that follow its name."""

import importlib
import pkgutil
import sys

from bench import suites


def main(arguments: list[str]) -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    chosen = arguments[:1] or known
    if not set(chosen) <= set(known):
        sys.exit(f"usage: bench/run [{' | '.join(known)}] [ARGUMENTS]")
    for name in chosen:
        importlib.import_module(f"bench.suites.{name}").main(arguments[1:])


if __name__ == "__main__":
    main(sys.argv[1:])
