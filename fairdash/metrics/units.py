"""Amounts and shares as text, with as many decimals as their size calls for. Charts and reports share this."""

from math import floor, log10

from fairdash.metrics.rates import Estimate

UNDEFINED = "undefined"
WITHHELD = "withheld"


def no_figure(figure: Estimate) -> str:
    """What stands in place of a figure that has no value."""
    return WITHHELD if figure.suppressed else UNDEFINED


def amounts(*numbers: float, sign: str = "", detail: float = 0) -> list[str]:
    """Amounts with like decimals: three digits of how far apart they are, or if they are alike four of their size.

    They also show three digits of an amount as small as `detail`.
    """
    largest, apart = max(map(abs, numbers)), max(numbers) - min(numbers)
    size, digits = (apart, 3) if apart > 1e-5 * largest else (largest, 4)
    decimals = digits - 1 - floor(log10(size)) if largest > 1e-9 else 0
    if detail > 1e-9 and size > detail:
        decimals = max(decimals, 2 - floor(log10(detail)))
    return [f"{number:{sign}z,.{max(decimals, 0)}f}" for number in numbers]


def amount(number: float | None) -> str:
    """`564.3`, `12,500` or `2`."""
    if number is None:
        return UNDEFINED
    (text,) = amounts(number)
    return text.rstrip("0").rstrip(".") if "." in text else text


def amount_text(figure: Estimate, sign: str = "") -> str:
    """`564.3 (550.1 to 578.5)`."""
    if figure.value is None or figure.low is None or figure.high is None:
        return no_figure(figure)
    return "{} ({} to {})".format(*amounts(figure.value, figure.low, figure.high, sign=sign))


def mean_text(figure: Estimate) -> str:
    """`564.3`: without its interval, but with the same decimals."""
    return amount_text(figure).partition(" ")[0]


def percent(share: float | None, decimals: int = 1) -> str:
    return UNDEFINED if share is None else f"{share:.{share_decimals(share, decimals)}%}"


def share_decimals(share: float, usual: int = 1) -> int:
    """As many as keep a share that is above 0 from reading as 0%, and one below 1 as 100%."""
    from_end = 100 * min(abs(share), abs(1 - share))
    return -floor(log10(from_end)) if 1e-9 < from_end <= 0.5 * 10**-usual else usual


def per_people(*shares: float) -> tuple[str, ...]:
    """A round number of people, and each share of them: of 100, unless that would hide a rare one."""
    inside = [share for share in shares if 1e-12 < share < 1 - 1e-12]
    people = 100
    while inside and (
        max(shares) * people < 9.5 or min(inside) * people < 0.95 or (1 - max(inside)) * people <= 0.5
    ):
        people *= 10
    return f"{people:,}", *(f"{share * people:,.0f}" for share in shares)
