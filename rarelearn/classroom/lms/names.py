"""Compare a name in a file name with a name on a roster."""

import re
import unicodedata


def is_word_character(character: str) -> bool:
    """Return whether `character` is a letter, a combining mark or a number."""
    return unicodedata.category(character)[0] in "LMN"


def split_name(name: str) -> list[str]:
    """Return the case-folded words of `name`. Commas and underscores separate words too."""
    text = unicodedata.normalize("NFKC", name).casefold()
    return text.replace(",", " ").replace("_", " ").split()


def compute_name_key(name: str) -> str:
    """Return an index key that is equal for matching names, but also for anagrams."""
    text = "".join(filter(is_word_character, "".join(split_name(name))))
    return " ".join(sorted(re.findall(r"\d+|.", text)))


def is_same_name(words: list[str], other_words: list[str]) -> bool:
    """Return whether two names differ only in spacing and in the order of their words.

    Examples
    --------
    >>> is_same_name(["chenamy"], ["amy", "chen"]), is_same_name(["chenamy"], ["may", "chen"])
    (True, False)
    """
    return _is_concatenation("".join(words), other_words) or _is_concatenation(
        "".join(other_words), words
    )


def _is_concatenation(text: str, words: list[str]) -> bool:
    """Return whether `text` consists of all `words`, in any order."""
    if not words:
        return not text
    return any(
        _is_concatenation(text.removeprefix(word), words[:index] + words[index + 1 :])
        for index, word in enumerate(words)
        if text.startswith(word) and word not in words[:index]
    )
