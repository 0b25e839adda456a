"""The labels of the drag control and of the costs, in the user's words."""

from fairdash.data.wording import Phrases
from fairdash.prose import capital


def control_words(words: Phrases, *, adverse: bool) -> dict[str, object]:
    among = {
        "selection_rate": words.people,
        "true_positive_rate": words.who_did,
        "false_positive_rate": words.who_did_not,
    }
    selected = capital(words.selected)
    return {
        "people": words.people,
        "selected": words.selected,
        "unselected": words.not_selected,
        "positive": f"those {words.who_did}",
        "qualified": words.who_did_not if adverse else words.who_did,
        "rates": {rate: f"{selected}, of 100 {who}" for rate, who in among.items()},
        "untested": "",
        "scope": "",
    }


def cost_labels(words: Phrases) -> dict[str, str]:
    """By the fields of `Costs`."""
    return {
        "true_positive_value": f"Value of one {words.selected} among those {words.who_did}",
        "true_negative_value": f"Value of one {words.not_selected} among those {words.who_did_not}",
        "false_positive_cost": f"Cost of one {words.selected} among those {words.who_did_not}",
        "false_negative_cost": f"Cost of one {words.not_selected} among those {words.who_did}",
    }
