"""Check the numbers in a lesson's prose against the results of its code.

A *quote*, ``{{0.0483 = losses.mean()}}``, prints 0.0483, and fails unless the expression rounds
to it. A *claim*, ``{{check: auc > 0.5}}``, prints nothing, and fails unless it is true.
Both are evaluated at their cell's position, after the code above it has run.
"""

import re

NUMBER = r"[−-]?\d[\d,]*(?:\.\d+)?(?:\\?%)?"
QUOTE = re.compile(rf"\{{\{{(?P<shown>{NUMBER}) = (?P<value>.+?)\}}\}}", re.DOTALL)
CLAIM = re.compile(r"\s?\{\{check: (?P<claim>.+?)\}\}", re.DOTALL)
DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+")


def render_prose(prose: str) -> str:
    """Return `prose` with each quote replaced by its number, and each claim removed."""
    return QUOTE.sub(r"\g<shown>", CLAIM.sub("", prose)).strip()


def build_check_code(prose: str) -> str:
    """Return code that prints a line for each quote or claim in `prose` that does not hold."""
    lines = []
    for quote in QUOTE.finditer(prose):
        digits = quote["shown"].replace("−", "-").replace(",", "").rstrip("\\%")
        value = f"({quote['value']}) * {100 if quote['shown'].endswith('%') else 1}"
        tolerance = 0.5000001 * 10 ** -len(digits.partition(".")[2])
        lines.append(
            f"if not abs((_quoted := float({value})) - {float(digits)}) <= {tolerance}: "
            f"print({quote[0]!r}, 'is', _quoted)"
        )
    for claim in CLAIM.finditer(prose):
        lines.append(f"if not ({claim['claim']}): print({claim[0]!r}, 'is false')")
    return "\n".join(lines)


def find_unverified_numbers(prose: str, code: str) -> list[str]:
    """Return the decimals in `prose` that no quote or `code` contains, and any malformed quote."""
    quoted = " ".join(quote[0] for quote in QUOTE.finditer(prose))
    verified = {float(number) for number in DECIMAL.findall(f"{code} {quoted}")}
    text = re.sub(r"\]\([^)]*\)", "]", render_prose(prose))  # link targets are not prose
    unverified = {number for number in DECIMAL.findall(text) if float(number) not in verified}
    malformed_quotes = re.findall(r"\{\{[^{}]*[=:].*", text)
    return sorted(unverified) + malformed_quotes
