"""The `bitplan` command, as the Python package installs it."""

import signal
import sys

from bitplan import _native


def main() -> None:
    # Python's own handler would only take note of Ctrl-C while the command runs.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["bitplan", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
