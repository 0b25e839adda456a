"""What the words in a column of results mean: a yes, a no, or no result yet."""

import re
from enum import IntEnum

from fairdash.data.values import fold_outcome


class StageResult(IntEnum):
    """What happened to a person at one stage, in rising order of how final it is."""

    BLANK = 0
    WAITING = 1
    WITHDREW = 2
    FAILED = 3
    PASSED = 4


NO_AND_YES = (
    *(("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"), ("f", "t"), ("nein", "ja"), ("n", "j")),
    *(("falsch", "wahr"), ("non", "oui"), ("faux", "vrai"), ("no", "sí"), ("no", "si"), ("no", "sì")),
    *(("falso", "verdadero"), ("não", "sim"), ("nao", "sim"), ("nee", "ja"), ("nej", "ja"), ("nie", "tak")),
    ("нет", "да"),
)
_YES_OR_NO = {word: bool(says_yes) for pair in NO_AND_YES for says_yes, word in enumerate(pair)}
_WORDS = {
    StageResult.BLANK: "na, n/a, n.a, nan, null, ?, -, skipped, not reached",
    StageResult.WAITING: "pending, in progress, in process, in review, under review, waiting, scheduled, on hold, "
    "undecided, no decision, tbd, awaiting decision, pending review, decision pending, incomplete, offen, "
    "ausstehend, in bearbeitung, en attente, en cours, pendiente, en proceso, en curso, pendente, in attesa, "
    "in behandeling",
    StageResult.WITHDREW: "withdrew, withdrawn, withdrawal, dropped out, no show, candidate withdrew, "
    "applicant withdrew, application withdrawn, withdrawn by applicant, zurückgezogen, retiré, retirée, "
    "désistement, retirado, retirada, desistiu, ritirato, ingetrokken",
    StageResult.FAILED: "fail, failed, reject, rejected, denied, refused, not selected, not hired, not approved, "
    "unsuccessful, abgelehnt, absage, refusé, refusée, rejeté, rechazado, rechazada, denegado, rejeitado, "
    "respinto, afgewezen",
    StageResult.PASSED: "pass, passed, advanced, approved, selected, accepted, offered, hired, successful, admitted, "
    "granted, promoted, eingestellt, genehmigt, bewilligt, zusage, accepté, acceptée, embauché, approuvé, "
    "aprobado, aprobada, contratado, aceptado, aprovado, approvato, assunto, goedgekeurd, aangenomen",
}
_MEANINGS = {word: result for result, words in _WORDS.items() for word in words.split(", ")}


def yes_or_no(value: str) -> bool | None:
    """True for a plain yes such as "1", "Y" or "ja", False for a plain no, and None for anything else."""
    return _YES_OR_NO.get(fold_outcome(value))


def meaning_of(value: str) -> StageResult | None:
    if (says_yes := yes_or_no(value)) is not None:
        return StageResult.PASSED if says_yes else StageResult.FAILED
    return _MEANINGS.get(re.sub(r"(?<=\w)[-_]", " ", fold_outcome(value)))


def is_undecided(value: str) -> bool:
    """Whether the value says that there is no final result, as "Pending" and "Withdrew" do."""
    return meaning_of(value) in (StageResult.WAITING, StageResult.WITHDREW)
