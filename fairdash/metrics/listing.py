"""Which groups a table or chart lists, and how it marks those that stay out of the criteria."""

from collections.abc import Container, Iterable

from fairdash.metrics.audit import Audit, GroupResult
from fairdash.metrics.eligibility import known_groups


def largest_groups(
    audit: Audit, most: int, among: Iterable[int] | None = None, *, first: Container[str | None] = ()
) -> list[int]:
    """The positions, in order, of the `most` groups with the most people.

    A chosen reference is one, and so are those named `first`.
    """
    groups, chosen = audit.groups, audit.chosen_reference
    positions = range(len(groups)) if among is None else among

    def rank(at: int) -> tuple[bool, bool, float]:
        return groups[at].name != chosen, groups[at].name not in first, -groups[at].n

    return sorted(sorted(positions, key=rank)[:most])


def standing(group: GroupResult) -> str:
    """What follows the name of a group that is left out."""
    if group.counted:
        return ""
    if group.too_vague:
        return ", too vague to compare"
    return ", a small group" if known_groups([group.key])[0] else ", not compared"
