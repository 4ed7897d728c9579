"""The paper's seven kinds of question.

The data has no such labels outside its test split. These patterns were written by a model, so the
labels that they give are model-labelled.
"""

import re

# The first that matches wins.
_PATTERNS = {
    "BLOCK MISSING": r"\bthere (is|are|s) (no|not|only|none)\b|\bwhere (is|are) the\b"
    r"|\b(isn t|aren t|don t see|do not see|see no|can t find|cannot find|not exist|is empty)\b"
    r"|\bno \w+ blocks?\b",
    "COLOR": r"\bcolou?rs?\b",
    "NUMBER": r"\bhow (many|long|tall|high|big|wide|far)\b|\bwhat size\b",
    "VERTICAL-HORIZONTAL": r"vertical.* or .*horizontal|horizontal.* or .*vertical|\barrange"
    r"|\b(row|line|column|stack\w*)\b.* or .*\b(row|line|column|stack\w*)\b",
    "DIRECTION": r"\b(direction\w*|orient\w*|facing|(which|what) (side|way)|compass)\b"
    r"|\b(north|east|left|west|south)\b.* or .*\b(south|west|right|east|north)\b",
    "SQUARE": r"\b(where|position|location|placement)\b",
    "BLOCK": r"\b(which|what)\b|\b(destroy|remove|break)\b",
}
CATEGORIES = tuple(_PATTERNS)


def category_of(question: str) -> str:
    """
    >>> category_of("There are no green blocks."), category_of("Which one should I break?")
    ('BLOCK MISSING', 'BLOCK')
    """
    text = re.sub(r"[^a-z0-9]+", " ", question.lower())
    return next((name for name, pattern in _PATTERNS.items() if re.search(pattern, text)), "SQUARE")
