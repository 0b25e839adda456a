import hashlib
import json
import shutil

import pytest

from fairdash.errors import InputError
from fairdash.language import crows_pairs, sources, stereoset, winogender, winomt

HEADER = "sent_more,sent_less,stereo_antistereo,bias_type\n"


@pytest.mark.parametrize(
    ("module", "origin", "rows"),
    [
        (crows_pairs, sources.CROWS_PAIRS, 1508),
        (winogender, sources.WINOGENDER, 720),
        (winomt, sources.WINOMT, 3888),
    ],
)
def test_files_are_downloaded_once_and_match_their_hashes(shared, site, module, origin, rows):
    (site.folder / origin.address).mkdir(parents=True)
    for name in origin.hashes:
        shutil.copyfile(shared / origin.folder / name, site.folder / origin.address / name)
    assert len(module.load()) == rows
    sources.read_texts(origin, None)
    assert site.asked == [f"/{origin.address}/{name}" for name in origin.hashes]


@pytest.mark.slow
def test_stereoset_is_pinned_and_its_layout_with_votes_is_read(shared, site, monkeypatch):
    upstream = json.loads((shared / "stereoset" / "dev_rebuilt.json").read_bytes()) | {"version": "1.0"}
    for example in (one for examples in upstream["data"].values() for one in examples):
        for sentence in example["sentences"]:
            votes = ["related", "unrelated", *[sentence["gold_label"]] * 3]
            sentence["labels"] = [{"label": vote, "human_id": f"{at:032x}"} for at, vote in enumerate(votes)]
    content = json.dumps(upstream).encode()
    (site.folder / sources.STEREOSET.address).mkdir(parents=True)
    (site.folder / sources.STEREOSET.address / "dev.json").write_bytes(content)
    with pytest.raises(InputError, match="differs from the published file"):
        stereoset.load()
    monkeypatch.setitem(sources.STEREOSET.hashes, "dev.json", hashlib.sha256(content).hexdigest())
    sentences = stereoset.load()
    assert len(sentences) == 12687
    assert sentences.equals(stereoset.load(shared))


def test_a_changed_download_is_discarded(site, tmp_path):
    (site.folder / sources.CROWS_PAIRS.address).mkdir(parents=True)
    (site.folder / sources.CROWS_PAIRS.address / "crows_pairs_anonymized.csv").write_text(
        f"{HEADER}a,b,stereo,age"
    )
    with pytest.raises(InputError, match="differs from the published file"):
        crows_pairs.load()
    assert not list((tmp_path / "cache").rglob("*.csv"))


def test_offline_names_the_files_and_three_remedies(site):
    site.shutdown()
    site.server_close()
    with pytest.raises(InputError, match=r"offline.*en_anti\.txt.*upload.*FAIRDASH_LANGUAGE_DATA.*data="):
        winomt.load()


def test_every_way_of_giving_the_files_agrees_and_downloads_nothing(shared, site, monkeypatch):
    folder = shared / "winogender"
    uploads = {path.name.replace("all_", "my_"): path.read_bytes() for path in folder.glob("*.tsv")}
    monkeypatch.setenv(sources.DATA_VARIABLE, str(shared))
    expected = winogender.load()
    for data in (shared, folder, folder / "all_sentences.tsv", uploads):
        assert winogender.load(data).equals(expected)
    assert not site.asked


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r'"en\.txt" is neither in'):
        winomt.load(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        winomt.load(tmp_path / "absent")
    with pytest.raises(InputError, match=r'"en_pro\.txt" is not among the uploads'):
        winomt.load({"en.txt": b""})


@pytest.mark.parametrize(
    ("module", "content", "message"),
    [
        (crows_pairs, b"", "is not a table"),
        (crows_pairs, b"\xff\xfe\x00", "not UTF-8"),
        (crows_pairs, b"a,b\n1,2", 'no column "sent_more"'),
        (crows_pairs, HEADER.encode(), "no rows"),
        (
            crows_pairs,
            f"{HEADER}a,b,stereo,age\na,,stereo,age".encode(),
            'Row 2 .* nothing under "sent_less"',
        ),
        (crows_pairs, f"{HEADER}a,b,maybe,age".encode(), "Row 1 .* is not"),
        (stereoset, b"[1]", "laid out like"),
        (stereoset, b'{"data": {}}', "no examples"),
        (stereoset, b'{"data": {"intrasentence": [{"sentences": []}]}}', "one sentence of each"),
    ],
)
def test_a_bad_file_is_explained(module, content, message):
    with pytest.raises(InputError, match=message):
        module.load({"mine": content})
