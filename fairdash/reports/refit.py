"""What refitting a model without a feature did, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Effect
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.paired import Word
from fairdash.mitigation.remedies.drop_one import Dropped
from fairdash.prose import sentences
from fairdash.reports.amounts import models_table
from fairdash.reports.comparison import basis_sentence, changes_table, cost_sentence, gap_sentence
from fairdash.reports.diagnosis_proxies import beats_guessing, times_in_100
from fairdash.reports.figures import gap_text
from fairdash.settings import Criterion
from fairdash.task import AMOUNTS, DECISIONS
from fairdash.units import percent


@dataclass(frozen=True, eq=False)
class RefitWords:
    """A refit of a model that decides. `effect` leads to it from the system in use, and `alone` from its own twin."""

    refit: Dropped
    effect: Effect
    alone: Effect
    criterion: Criterion

    def finding(self) -> str:
        effect = self.effect
        return (
            f"Without “{self.refit.feature}”: {gap_sentence(effect, self.criterion)} {cost_sentence(effect)}"
        )

    def table(self) -> pd.DataFrame:
        return changes_table(self.effect, sides=("In use", "Without it"))

    def notes(self) -> Iterator[str]:
        refit, after = self.refit, self.effect.after
        if after.treats_all_alike:
            yield f"Without it the model gives everybody the same {after.task.result}, so its gaps of 0 mean nothing."
        if refit.stand_in:
            yield f"Your own model cannot be refitted here, so a built-in one stands in. {self._stand_in()}"
        if refit.still_revealed and beats_guessing(refit.still_revealed):
            remark = ", which may be why the gap stays" if self._gap_stays() else ""
            yield f"The remaining features still tell the group {times_in_100(refit.still_revealed)}{remark}."
        yield self._basis()
        if self.effect.new.held_out:
            yield "Trying many features and keeping the best flatters it a little."
        else:
            yield "Nobody is held out, so the model is judged on the people it was trained on."

    def _stand_in(self) -> str:
        effect = self.effect
        was, now = (percent(audit.overall["selection_rate"].value) for audit in (effect.before, effect.after))
        return (
            f"It decides at {effect.after.policy.text.lower()}, to select as near as it can to as many people: {now}, "
            f"against your {was}. Against that stand-in with the feature: {gap_sentence(self.alone, self.criterion)}"
        )

    def _gap_stays(self) -> bool:
        return self.alone.changes.gaps[self.criterion].word != Word.BETTER

    def _basis(self) -> str:
        return basis_sentence(self.effect)


class AmountRefitWords(RefitWords):
    """A refit of a model of amounts, whose changes have no paired intervals."""

    def finding(self) -> str:
        before, after, criterion = self.effect.before, self.effect.after, self.criterion
        was, now = (gap_text(audit.criteria[criterion]) for audit in (before, after))
        newly_failing = (
            other
            for other, gap in after.criteria.items()
            if gap.verdict == Verdict.FAILS and before.criteria[other].verdict != Verdict.FAILS
        )
        return sentences(
            f"Without “{self.refit.feature}”, the gap in {criterion.words} is {now}.",
            f"With the system in use it is {was}.",
            *(f"But {other.words} then fails." for other in newly_failing if other != criterion),
        )

    def table(self) -> pd.DataFrame:
        return models_table({"In use": self.effect.before, "Without it": self.effect.after})

    def _stand_in(self) -> str:
        return (
            f"With the feature, the stand-in's gap is {gap_text(self.alone.before.criteria[self.criterion])}."
        )

    def _gap_stays(self) -> bool:
        return False

    def _basis(self) -> str:
        return f"Measured on {self.effect.after.basis}."


_WORDS = {DECISIONS: RefitWords, AMOUNTS: AmountRefitWords}


def refit_words(refit: Dropped, analysis: Analysis, criterion: Criterion) -> RefitWords:
    return _WORDS[analysis.task](refit, refit.effect(analysis), refit.feature_effect(analysis), criterion)
