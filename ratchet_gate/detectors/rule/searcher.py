"""The program that text.py runs. It prints a line for each text, and ends when its time is up."""

import faulthandler
import json
import re
import sys

if __name__ == "__main__":
    for pattern, seconds, texts in json.load(sys.stdin):
        faulthandler.dump_traceback_later(seconds, exit=True)
        search = re.compile(pattern).search
        for text in texts:
            lines = text.removesuffix("\n").split("\n")
            print([number for number, line in enumerate(lines, 1) if search(line)], flush=True)
