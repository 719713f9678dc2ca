"""The hits and near misses of every detector's tests, for tests that need many findings."""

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
    singles = [
        *test_wrapper.REPORTED.values(),
        *(code for code in test_wrapper.LEFT_ALONE.values() if '"_net"' not in code),
        *(code for code, _ in test_yagni.GRADED.values()),
        *("import re\n" + code for code, _ in test_validation.REPORTED.values()),
        *(new for _, new in pairs),
        *(test_stdlib.function(idiom) for idiom, *_ in test_stdlib.IDIOMS.values()),
        *(idiom.replace("return ", "kept = ") for idiom, *_ in test_stdlib.IDIOMS.values()),
        *(test_native.HEAD + code for code in test_native.REPORTED),
        *(
            test_stdlib.LAZY_PROPERTY,
            test_stdlib.LAZY_GLOBAL.replace("rows", "cells"),
            test_stdlib.WHICH,
            COPY,
        ),
    ]
    before = {f"shop/old{number}.py": old for number, (old, _) in enumerate(pairs)}
    return before, {f"shop/new{number}.py": code for number, code in enumerate(singles)}
