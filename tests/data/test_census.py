import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.data.census import RACES, geocode
from fairdash.errors import InputError

pytestmark = pytest.mark.slow


def chances(surname, postcode):
    return geocode(pd.Series([surname]), pd.Series([postcode])).chances[0]


def test_it_agrees_with_surgeos_own_model():
    from surgeo import SurgeoModel

    surnames = pd.Series(["Washington", "Nguyen", "Garcia", "Olson", "Null"])
    zips = pd.Series(["60620", "95122", "78501", "55401", "02139"])
    expected = SurgeoModel().get_probabilities(surnames, zips)[list(RACES)]
    assert geocode(surnames, zips).chances == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ("Muñoz", "MUNOZ"),
        ("Nguyễn", "NGUYEN"),
        ("O’Brien", "OBRIEN"),
        ("García-Zzyzx", "GARCIA"),
        ("Smith Jr.", "SMITH"),
        ("de la Cruz", "DELACRUZ"),
        (" McDonald ", "MCDONALD"),
        ("Zzyzx-Olson", "OLSON"),
    ],
)
def test_surnames_as_people_write_them(written, listed):
    assert geocode(pd.Series([written]), None).has_surname.all()
    assert chances(written, "60620") == pytest.approx(chances(listed, "60620"))


@pytest.mark.parametrize(
    "written", ["02139-4307", "021394307", "02139 4307", 2139, 2139.0, 21394307, " 02139"]
)
def test_zip_codes_as_people_write_them(written):
    assert geocode(pd.Series(["Lee"]), pd.Series([written])).has_zip.all()
    assert chances("Lee", written) == pytest.approx(chances("Lee", "02139"))


def test_people_who_cannot_be_matched_are_counted():
    pairs = [("Lee", "60620")] * 60 + [("Zzyzx", "60620")] * 3 + [("Lee", "K1A 0B1")] * 2 + [(None, None)]
    rows = pd.DataFrame(pairs, columns=["surname", "zip"]).assign(approved=np.arange(66) % 2)
    audit = fairdash.audit(rows, surname="surname", postcode="zip", prediction="approved")
    told = " ".join(audit.warnings)
    assert "surname is not in the census for 3 people" in told
    assert "ZIP code is not in the census for 2 people" in told
    assert (audit.groups[-1].name, audit.groups[-1].n, audit.people) == (
        "race (missing)",
        1,
        pytest.approx(66),
    )
    with pytest.raises(InputError, match="only people in the United States"):
        fairdash.audit(rows.assign(zip="SW1A 1AA"), surname="surname", postcode="zip", prediction="approved")


def test_full_names_are_asked_about():
    rows = pd.DataFrame({"name": ["James Olson", "Ana Lopez"] * 20, "approved": [0, 1, 1, 1] * 10})
    with pytest.raises(InputError, match="surnames alone"):
        fairdash.audit(rows, surname="name", prediction="approved")
