"""The hits and near misses of every detector's tests, for tests that need many findings."""

import test_copy
import test_defensive
import test_exists
import test_native
import test_stdlib
import test_validation
import test_wrapper
import test_yagni
from scratch import COPY


def every_example():
    """The detectors' own hits and near misses, as files before and files added."""
    pairs = [*test_exists.COPIES.values(), *test_exists.DIFFERENT.values()]
    pairs += [(test_copy.REFUND, test_copy.CREDIT), (test_copy.RATES, test_copy.ZONES)]
    idioms = [case[0] for case in test_stdlib.IDIOMS.values()]
    singles = list(test_wrapper.REPORTED.values())
    singles += [code for code in test_wrapper.LEFT_ALONE.values() if '"_net"' not in code]
    singles += [code for code, _ in test_yagni.GRADED.values()]
    singles += ["import re\n" + code for code, _ in test_validation.REPORTED.values()]
    singles += [code for code, *_ in test_defensive.REPORTED.values()]
    singles += [new for _, new in pairs]
    singles += [test_stdlib.function(idiom) for idiom in idioms]
    singles += [idiom.replace("return ", "kept = ") for idiom in idioms]
    singles += [test_native.HEAD + code for code in test_native.REPORTED]
    singles += [
        test_stdlib.LAZY_PROPERTY,
        test_stdlib.LAZY_GLOBAL.replace("rows", "cells"),
        test_stdlib.WHICH,
        COPY,
    ]
    before = {f"shop/old{number}.py": old for number, (old, _) in enumerate(pairs)}
    return before, {f"shop/new{number}.py": code for number, code in enumerate(singles)}
