"""Finding the lessons."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from fairdash.lessons import topics
from fairdash.lessons.lesson import Lesson


@cache
def lessons() -> dict[str, Lesson]:
    """Every lesson by its address, in teaching order."""
    found = {
        module.name.replace("_", "-"): import_module(f"{topics.__name__}.{module.name}").LESSON
        for module in iter_modules(topics.__path__)
    }
    return dict(sorted(found.items(), key=lambda item: item[1].number))
