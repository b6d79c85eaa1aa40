"""The folding of script is the package's own, so that a result does not depend on what else is installed."""

import hashlib
import subprocess
import sys

from hansieve.lexicon.folding import fold


def test_characters_fold_as_they_did_when_the_models_were_trained():
    assert fold("張偉說乾淨的書，妳Ａ") == "张伟说干净的书，你a"
    folded = fold(
        "".join(map(chr, [*range(0x3400, 0xA000), *range(0xF900, 0xFB00), *range(0x20000, 0x2A6E0)]))
    )
    assert hashlib.sha256(folded.encode()).hexdigest()[:16] == "9369b638a93ad2e4"


def test_resolving_needs_no_opencc():
    code = f"""import sys; sys.modules["opencc"] = None
import hansieve; print(hansieve.resolve({"張偉說他明天來。"!a}).clusters)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[[(0, 2), (3, 4)]]\n"
