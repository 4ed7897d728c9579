# Runs on Python 3.6, the newest that pynusmv supports, so it imports nothing of wary's.
"""Answers each line of standard input, an SMV file's path, with its specifications' truth."""

import json
import os
import sys
from typing import List

from pynusmv import glob, mc
from pynusmv.init import init_nusmv


def truths(path: str) -> List[bool]:
    with init_nusmv():
        glob.load_from_file(path)
        glob.compute_model()
        return [bool(mc.check_ltl_spec(each.expr)) for each in glob.prop_database()]


def main() -> None:
    for line in sys.stdin:
        # NuSMV keeps global state and leaks, so each model gets a process of its own.
        child = os.fork()
        if child == 0:
            try:
                answer = {"truths": truths(line.rstrip("\n"))}  # type: object
            except Exception as error:
                answer = {"error": str(error)}
            print(json.dumps(answer), flush=True)
            os._exit(0)
        if os.waitpid(child, 0)[1]:
            print(json.dumps({"error": "it crashed"}), flush=True)


if __name__ == "__main__":
    main()
