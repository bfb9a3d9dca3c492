"""Keywords as the command line's flags, so that one parser checks both."""

import os
from collections.abc import Mapping


def flags(keywords: Mapping[str, object]) -> list[str]:
    """None and False give no flag, True a bare one, and a collection one for each item."""
    found = []
    for keyword, value in keywords.items():
        if value is None or value is False:
            continue
        flag = "--" + keyword.replace("_", "-")
        if value is True:
            found.append(flag)
        else:
            found += [f"{flag}={_text(item)}" for item in items(value)]
    return found


def items(value: object) -> list[object]:
    """The items of a collection, or else the value alone."""
    if isinstance(value, str | os.PathLike) or not hasattr(value, "__iter__"):
        return [value]
    return list(value)


def _text(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
