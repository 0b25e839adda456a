"""Amounts as text, with as many decimals as their size calls for. Charts and reports share this."""

from math import floor, log10

from fairdash.metrics.rates import Estimate

UNDEFINED = "undefined"


def amounts(*numbers: float, sign: str = "") -> list[str]:
    """Amounts with like decimals: three digits of how far apart they are, or if they are alike four of their size."""
    largest, apart = max(map(abs, numbers)), max(numbers) - min(numbers)
    size, digits = (apart, 3) if apart > 1e-5 * largest else (largest, 4)
    decimals = digits - 1 - floor(log10(size)) if largest > 1e-9 else 0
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
        return UNDEFINED
    return "{} ({} to {})".format(*amounts(figure.value, figure.low, figure.high, sign=sign))


def mean_text(figure: Estimate) -> str:
    """`564.3`: without its interval, but with the same decimals."""
    return amount_text(figure).partition(" ")[0]
