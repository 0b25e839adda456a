"""From surnames and ZIP codes to a memo, accepting every default."""

import json

import numpy as np
import pandas as pd

import fairdash
from tests.browser.test_baseline import downloaded
from tests.browser.test_purposes import Clicks

SURNAMES = {
    "Black": ["Washington", "Jefferson", "Booker", "Williams", "Smith"],
    "Hispanic": ["García", "Muñoz", "Hernández-Ruiz", "Lopez"],
    "White": ["Olson", "O'Brien", "Yoder", "Smith", "Miller"],
}
ZIPS = {
    "Black": ["60620", "30314-1234", "48227", "43215"],
    "Hispanic": ["78501", "90022", "43215"],
    "White": ["04101", "55811", "59715", "43215"],
}


def loans(people=6_000):
    """Synthetic. Black applicants are approved 30 points less often than the others."""
    random = np.random.default_rng(0)
    races = random.choice(list(SURNAMES), people, p=[0.25, 0.2, 0.55])
    columns = {
        "surname": [random.choice(SURNAMES[race]) for race in races],
        "zip": [random.choice(ZIPS[race]) for race in races],
        "approved": np.where(random.random(people) < 0.7 - 0.3 * (races == "Black"), "yes", "no"),
    }
    return pd.DataFrame(columns)


def test_from_surnames_and_zip_codes_to_a_memo(tab):
    Clicks(tab, "loans.csv", loans()).button("Check decisions already made").button("Next")
    tab.sees("Nobody is put into a group").click("Run the audit")
    tab.sees("Applicants in “Black” are worse off").sees("Each dot is one method's estimate")
    tab.click("See what each estimate assumes", "link").sees("Within areas")
    tab.go("Causes").sees("needs each person's group")

    tab.go("Report and save").click("Committee memo", "tab")
    memo = downloaded(tab, "HTML").decode()
    assert "What each method finds, and assumes" in memo
    assert "Washington" not in memo
    told = json.loads(downloaded(tab, "JSON"))["results"]["audit"]["criteria"]["demographic_parity"]
    audit = fairdash.audit(loans(), surname="surname", postcode="zip", prediction="approved")
    assert told == audit.to_dict()["criteria"]["demographic_parity"]
    assert (told["verdict"], told["lowest"]) == ("fails", "Black")
    assert told["low"] < 0.3 < told["high"]
