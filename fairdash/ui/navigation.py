"""The pages, in the order of the sidebar."""

from pathlib import Path

from fairdash.paths import APP_FOLDER

# Each page's file name, which is also its address, with its title and icon, in the order of the work.
SECTIONS = {
    "Measure": {
        "overview": ("Overview", "dashboard"),
        "data": ("Data and model", "upload_file"),
        "metrics": ("Metrics", "bar_chart"),
        "paired": ("Paired tests", "difference"),
    },
    "Explain": {
        "causes": ("Causes", "waterfall_chart"),
        "subgroups": ("Hidden subgroups", "search"),
        "person": ("One person", "person"),
    },
    "Act": {
        "thresholds": ("Thresholds", "tune"),
        "compare": ("Alternatives", "compare_arrows"),
        "retrain": ("Retrain", "model_training"),
        "report": ("Report and save", "description"),
    },
    "Learn": {
        "learn": ("Lessons", "school"),
        "language": ("Language models", "translate"),
        "glossary": ("Glossary", "menu_book"),
    },
}
TAB_ADDRESSES = {"proxies": ("causes", "Proxies"), "explore": ("causes", "Sizes and base rates")}
"""The tabs that have an address of their own, with their page and title."""


def page_path(name: str) -> Path:
    """What `st.page_link` and `st.switch_page` take for the page of this name."""
    return APP_FOLDER / "pages" / f"{name}.py"
