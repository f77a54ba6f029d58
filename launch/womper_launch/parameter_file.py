"""Looks up one node's parameter in a parameter file, for the few that decide what is started."""

from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import yaml


def blocks(tree: object, key: str = "") -> Iterator[tuple[str, dict[str, object]]]:
    """Each `ros__parameters` of a parameter file, with the pattern of the nodes that it is for."""
    if isinstance(tree, dict):
        for name, branch in tree.items():
            if name == "ros__parameters" and isinstance(branch, dict):
                yield key, branch
            else:
                yield from blocks(branch, f"{key}/{str(name).strip('/')}")


def look_up(file: str, node: str, parameter: str, default: object) -> object:
    """`node` is a full name."""
    try:
        documents = list(yaml.safe_load_all(Path(file).read_bytes()))
    except (OSError, yaml.YAMLError):
        # The nodes will say what is wrong with it.
        documents = []
    value = default
    for document in documents:
        for pattern, parameters in blocks(document):
            if pattern == node[node.rindex("/") :] or fnmatch(node, pattern.replace("/**", "*")):
                value = parameters.get(parameter, value)
    return value
