"""An analysis: a source, and all that the user chose about it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from fairdash.analysis.candidate import Candidate, ScoreColumn, Scorer
from fairdash.analysis.judging import CandidateEvaluation, judge, out_of_date, scoring_for
from fairdash.analysis.people import People, gather_people
from fairdash.analysis.reference import carry_reference, groups_differ
from fairdash.analysis.repeats import full_audit_of
from fairdash.analysis.scoring import Scoring, scoring_of
from fairdash.analysis.search_log import SearchLog
from fairdash.analysis.setup.cut_off import cut_off_needed, which_cut_off, which_top
from fairdash.analysis.setup.describe import REGROUPING_RULES, Description, describe
from fairdash.analysis.setup.loaded_model import ALL_COLUMNS
from fairdash.analysis.source import Source
from fairdash.data.dataset import Dataset, choose_features
from fairdash.data.segments import make_segments
from fairdash.data.splits import Split, SplitKey
from fairdash.errors import InputError
from fairdash.goal import Goal
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.amounts import usual_tolerance
from fairdash.metrics.audit import Audit
from fairdash.metrics.full_audit import FullAudit
from fairdash.metrics.same_prediction import SamePrediction
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.models.base import Model
from fairdash.models.builtin import train_builtin
from fairdash.notes import Kind, Note
from fairdash.options.declaring import Invalidates
from fairdash.policy import Policy, ThresholdPolicy
from fairdash.prose import lower_first, unused_name
from fairdash.questions import UnansweredError
from fairdash.settings import SETTINGS, Settings, fields_invalidating
from fairdash.storage.analysis.benchmark import BenchmarkSummary
from fairdash.task import AMOUNTS, RANKING, Task

DECIDING = fields_invalidating(Invalidates.FIGURES)
_FOCUSING = fields_invalidating(Invalidates.FIGURES, Invalidates.FOCUS)
_GROUPING = fields_invalidating(Invalidates.FIGURES, Invalidates.FOCUS, Invalidates.GROUPS)
_RULE = [one.field for one in SETTINGS.values() if one.option.part_of_rule]
MAX_PINNED = 40


@dataclass(frozen=True, eq=False)
class Analysis:
    """A table, its settings, the system in use and the candidates compared with it.

    It is immutable: a change makes a new one that reuses what still holds, so a failed change loses nothing.

    Set-up gives the `scorer` and its threshold. They are the system in use unless another was `adopted`.
    The pages show the candidate being `tried`, or else the system in use. `card` is the documents' own text,
    `benchmarks` the model card's runs on language models, and `searches` the log of each search and retrain.
    `lost_reference` says why a change of groups cleared the reference, until another is chosen or the groups
    change again.
    """

    source: Source
    settings: Settings
    people: People
    scorer: Scorer
    adopted: Candidate | None = None
    tried: Candidate | None = None
    pinned: tuple[Candidate, ...] = ()
    card: Mapping[str, str] = field(default_factory=dict)
    searches: tuple[SearchLog, ...] = ()
    lost_reference: Note | None = None
    benchmarks: tuple[BenchmarkSummary, ...] = ()

    # The people

    @property
    def usable_rows(self) -> Dataset:
        """Every usable row, without scores."""
        return self.people.usable_rows

    @property
    def training_rows(self) -> Dataset:
        return self.people.split[0]

    @property
    def held_out_rows(self) -> Dataset:
        """The people whom no model trained here has seen, without scores."""
        return self.people.split[1]

    # The candidates

    @cached_property
    def as_set_up(self) -> Candidate:
        threshold, trained_here = self.settings.threshold, _is_built_in(self.settings)
        decided = isinstance(self.scorer, ScoreColumn) and self.scorer.decisions
        policy: Policy | None = None if threshold is None or decided else ThresholdPolicy.single(threshold)
        if self.task == RANKING:
            policy = scoring_of(self.people, self.scorer, trained_here=trained_here).top_policy(self.settings)
        return self.candidate(self.scorer, policy, trained_here=trained_here)

    @property
    def baseline(self) -> Candidate:
        """The system in use. Every "before", gain and loss counts from it."""
        return self.adopted or self.as_set_up

    @property
    def current(self) -> Candidate:
        return self.tried or self.baseline

    @property
    def options(self) -> tuple[Candidate, ...]:
        """The candidate being tried, unless it is pinned, and then the pinned ones."""
        tried = self.tried
        if tried is None or any(tried.same_as(one) for one in self.pinned):
            return self.pinned
        return tried.named(self.unused_name(f"Being tried: {tried.name}")), *self.pinned

    def candidate(
        self, scorer: Scorer, policy: Policy | None = None, *, trained_here: bool = False
    ) -> Candidate:
        """A model or column, deciding in its own way unless a policy is given.

        `trained_here` says that the model was fitted and picked on `training_rows` alone.
        """
        policy = policy or scoring_of(self.people, scorer, trained_here=trained_here).own_policy
        key, features = (self.people.key, self.usable_rows.features) if trained_here else (None, ())
        return Candidate(
            scorer.name, scorer, policy, key, features, protected=self.usable_rows.groups.columns
        )

    def rethresholded(
        self, policy: Policy, *, tuned_on: SplitKey | None = None, goal: Goal | None = None
    ) -> Candidate:
        """The current scores under another policy: one fitted to the people `tuned_on`, or else set by hand."""
        current = self.current
        name = policy.text
        if current.scorer != self.baseline.scorer:
            name = f"{current.scorer.name}, {lower_first(name)}"
        # The training people are the same under any focus.
        focus = () if tuned_on and tuned_on.split == Split.MODEL else self.settings.focus
        fit = {"tuned_on": tuned_on, "goal": goal, "by_hand": tuned_on is None, "focus": focus}
        return replace(current, name=name, policy=policy, protected=self.usable_rows.groups.columns, **fit)  # type: ignore[arg-type]

    def out_of_date(self, candidate: Candidate) -> str | None:
        return out_of_date(self.people, candidate)

    def unused_name(self, name: str) -> str:
        return unused_name(name, {one.name for one in (self.baseline, *self.pinned)})

    # The current candidate's results

    @cached_property
    def standard(self) -> Standard:
        standard = Standard.of(self.settings)
        if self.task != AMOUNTS:
            return standard
        return replace(
            standard, tolerance=self._amount_tolerance(), percent_tolerance=self.settings.percent_tolerance
        )

    def _amount_tolerance(self) -> float:
        """Unless it is given, it comes from all the people, so that a focus or a segment keeps it."""
        if self.settings.amount_tolerance is not None:
            return self.settings.amount_tolerance
        people = self.people.unfocused or self.people
        has_outcomes = people.usable_rows.outcome is not None
        return self._usual_tolerance(
            people.usable_rows if has_outcomes else scoring_of(people, self.scorer).rows_with_outcome
        )

    def _usual_tolerance(self, data: Dataset) -> float:
        amounts = data.outcome.values if data.outcome else data.scores
        assert amounts is not None
        return usual_tolerance(data, amounts)

    @property
    def task(self) -> Task:
        return self.settings.task

    @cached_property
    def result(self) -> CandidateEvaluation:
        return judge(self.people, [self.current], self.standard)[0]

    @property
    def view(self) -> tuple[Settings, Candidate]:
        """While this and the source stay equal, so does every figure of the current candidate."""
        return self.settings, self.current

    @property
    def scoring(self) -> Scoring:
        return self.result.scoring

    @property
    def model(self) -> Model | None:
        """The model that gives a row its score. None for a column, and for places, which no one row settles."""
        return None if self.task == RANKING else self.current.model

    @property
    def model_name(self) -> str:
        return self.current.scorer.name

    @property
    def has_scores(self) -> bool:
        return self.current.has_scores

    @property
    def built_in(self) -> bool:
        """Whether the current model is the one that set-up trained."""
        return self.model is self.scorer and _is_built_in(self.settings)

    @property
    def policy(self) -> Policy:
        return self.current.policy

    @property
    def tally(self) -> Tally:
        """The people audited. Nobody who fitted the current candidate is among them."""
        return self.result.tally

    @property
    def audited_rows(self) -> Dataset:
        """The rows behind `tally`."""
        return self.result.audited_rows

    @cached_property
    def audit(self) -> Audit:
        return self._audit_with(self.audited_rows)

    @cached_property
    def full_audit(self) -> FullAudit:
        return full_audit_of(self.result, self.settings, self.audit)

    def full_audit_under(self, policy: Policy) -> FullAudit:
        """The same people under another policy."""
        whole = self.audit.under(policy, (*self.result.notes_on_ties(policy), *self.settings.reasons))
        return full_audit_of(self.result, self.settings, whole)

    def _audit_with(self, compared_rows: Dataset) -> Audit:
        """With the notes of set-up. For amounts, the outcomes of these rows are compared at the same prediction."""
        audit = self.result.audit
        notes = *self.reference_notes, *audit.notes, *self.settings.reasons, *self._notes_on_cut_off()
        same_prediction = SamePrediction.of(compared_rows, self.settings, audit.tolerance)
        return replace(audit, notes=notes, same_prediction=same_prediction)

    @property
    def reference_notes(self) -> tuple[Note, ...]:
        return (self.lost_reference,) if self.lost_reference else ()

    def _notes_on_cut_off(self) -> Iterator[str]:
        if self.current is not self.as_set_up:
            return
        if self.settings.explore and self.lacks_cut_off:
            start = f"{self.policy.text} is only a place to start from"
            yield Note(Kind.CONTEXT, f"No cut-off is in use, so these are nobody's decisions. {start}.")
        elif not self.current.has_rule and self.settings.threshold is not None:
            yield "The threshold is not used, because the table holds decisions and not scores."

    @property
    def lacks_cut_off(self) -> bool:
        """Whether nobody has said how the scores in use become decisions, and no model decides for itself."""
        settings, baseline = self.settings, self.baseline
        if self.adopted or not baseline.has_rule or settings.threshold is not None or settings.top:
            return False
        scoring = scoring_for(self.people, baseline)
        decides = (
            _is_built_in(settings) or scoring.rows_with_outcome.model_policy or scoring.tally.decisions_only
        )
        return self.task == RANKING or not decides

    def require_cut_off(self, what: str) -> None:
        """Ask for the cut-off in use. `what` begins the sentence "... needs the decisions that are really made"."""
        if self.lacks_cut_off:
            raise UnansweredError(cut_off_needed(what, task=self.task))

    # Changes

    def trying(self, candidate: Candidate | None) -> "Analysis":
        """Show this candidate on every page, or with None the system in use."""
        in_use = candidate is None or (candidate.goal is None and candidate.decides_as(self.baseline))
        return _checked(replace(self, tried=None if in_use else candidate))

    def with_policy(self, policy: Policy) -> "Analysis":
        """Try thresholds that were set by hand."""
        self.task.require_decisions("A threshold")
        return self.trying(self.rethresholded(policy))

    def pinning(self, candidate: Candidate) -> "Analysis":
        """Keep the candidate, under a name that no other has."""
        if any(one.name.startswith(candidate.name) and candidate.same_as(one) for one in self.pinned):
            return self
        if len(self.pinned) >= MAX_PINNED:
            raise InputError(f"{MAX_PINNED} options are pinned, which is the limit. Remove one first.")
        scoring_for(self.people, candidate)
        return replace(self, pinned=(*self.pinned, candidate.named(self.unused_name(candidate.name))))

    def unpinning(self, name: str) -> "Analysis":
        return replace(self, pinned=tuple(one for one in self.pinned if one.name != name))

    def with_benchmarks(self, runs: Iterable[BenchmarkSummary]) -> "Analysis":
        """Each run replaces an earlier one of its benchmark."""
        latest = tuple({run.benchmark: run for run in (*self.benchmarks, *runs)}.values())
        return self if latest == self.benchmarks else replace(self, benchmarks=latest)

    def adopting(self, candidate: Candidate) -> "Analysis":
        """Make this the system in use. The former one is pinned, so that there is a way back."""
        former, new = self.baseline, replace(self, adopted=candidate, tried=None)
        is_plain = candidate.tuned_on is None and candidate.policy.task == self.task
        if is_plain and candidate.scorer == self.scorer:
            # Set-up shows it as the cut-off in use. The candidate still knows whether it was picked by hand.
            new = replace(new, settings=replace(self.settings, **candidate.policy.as_settings))
        return _checked(new._keeping(former))

    def _keeping(self, former: Candidate) -> "Analysis":
        if any(former.decides_as(one) for one in (self.baseline, *self.pinned)):
            return self
        what = former.policy.text if former.name == self.baseline.scorer.name else former.name
        kept = former.named(self.unused_name(f"Formerly in use: {what}"))
        return replace(self, pinned=(*self.pinned, kept))

    def changed(self, source: Source, settings: Settings, *, progress: Progress = silent) -> "Analysis":
        """Analyse again, reusing whatever still holds.

        On the same table the pinned candidates stay, though they may be out of date. One being tried is put
        down if it is, or if set-up now describes another system. The chosen reference stays while its group does.
        """
        old = self.settings
        source, settings = self.described(source, settings.regrouped_from(old)).complete()
        lost = None if groups_differ(old, settings) or settings.reference else self.lost_reference
        if source is self.source and _alike_but_for(DECIDING, old, settings):
            new = replace(self, settings=settings, lost_reference=lost)
        else:
            people = self._people(source, settings)
            settings, just_lost = carry_reference(old, settings, people, self.people)
            scorer = self.scorer if self._trains_alike(people) else _scorer(people, progress)
            scoring_of(people, scorer, trained_here=_is_built_in(settings), progress=progress)
            if source.name != self.source.name:
                return _checked(Analysis(source, settings, people, scorer, lost_reference=just_lost))
            new = replace(
                self,
                source=source,
                settings=settings,
                people=people,
                scorer=scorer,
                lost_reference=just_lost or lost,
            )
        if new.scorer != self.scorer or any(getattr(settings, name) != getattr(old, name) for name in _RULE):
            new = replace(new, adopted=None, tried=None)
            return _checked(new._keeping(self.adopted) if self.adopted else new)
        if new.baseline.policy.uses_groups and new.usable_rows.groups.keys != self.usable_rows.groups.keys:
            raise InputError(
                f'The system in use, "{new.baseline.name}", has a threshold for each of the present groups. To '
                "look at other groups, first make one with a single threshold the system in use."
            )
        went_stale = new.tried and new.people is not self.people and new.out_of_date(new.tried)
        return _checked(replace(new, tried=None) if went_stale else new)

    def described(self, source: Source, stated: Settings) -> Description:
        """What set-up makes of these settings. Columns that keep their roles get no new look."""
        old = self.settings
        inferring = stated.features is None and (stated.protected, old.features) != (old.protected, None)
        restated = inferring or stated.adverse is None or stated.features == (ALL_COLUMNS,)
        if source is self.source and _only_regroups(old, stated) and not restated:
            return describe(source, stated, rules=REGROUPING_RULES, since=old)
        return describe(source, stated)

    def _people(self, source: Source, settings: Settings) -> People:
        """Another focus reuses the people, and other groups reuse the models' outputs."""
        old, unfocused = self.settings, self.people.unfocused or self.people
        if source is self.source and _alike_but_for(_FOCUSING, old, settings):
            return unfocused.focused(settings)
        regrouping = source is self.source and _only_regroups(old, settings)
        same_features = (
            regrouping
            and choose_features(unfocused.usable_rows.frame, settings) == unfocused.usable_rows.features
        )
        return gather_people(source, settings, unfocused.outputs if same_features else None)

    def _trains_alike(self, people: People) -> bool:
        """Whether set-up would train the very model that it already has."""
        source, settings, old = people.source, people.settings, self.settings
        return (
            _is_built_in(settings)
            and _is_built_in(old)
            and source.frame is self.source.frame
            and (settings.builtin, settings.seed, settings.label) == (old.builtin, old.seed, old.label)
            and all(settings.types.get(name) == old.types.get(name) for name in self.usable_rows.features)
            and (people.usable_rows.features, people.key) == (self.usable_rows.features, self.people.key)
        )

    def set_up(self, source: Source, settings: Settings, *, progress: Progress = silent) -> "Analysis":
        """As `changed`, for a form, which spells out what the old settings may have left to be inferred."""
        old = self.settings
        if settings.label == old.label and set(settings.positive) == set(self.usable_rows.positive):
            settings = replace(settings, positive=old.positive)
        if source.frame is self.source.frame and source.test is self.source.test:
            as_before = replace(settings, features=old.features, drop=old.drop)
            with suppress(InputError):
                if choose_features(self.usable_rows.frame, as_before) == choose_features(
                    self.usable_rows.frame, settings
                ):
                    settings = as_before
        return self.changed(source, settings, progress=progress)

    def with_settings(self, **changes: Any) -> "Analysis":
        """Analyse again with these fields of the settings changed."""
        return self.changed(self.source, replace(self.settings, **changes))


def analyse(
    source: Source,
    settings: Settings,
    *,
    trained: Model | None = None,
    saved: Settings | None = None,
    progress: Progress = silent,
) -> Analysis:
    """Raises `UnansweredError` if set-up has questions. `trained` is the built-in model that they gave before.

    Where these settings regroup the `saved` ones, the saved reference stays while its group does.
    """
    source, settings = describe(source, settings).complete()
    people, lost = gather_people(source, settings), None
    if saved is not None and groups_differ(saved, settings):
        settings, lost = carry_reference(saved, settings, people)
    if settings.by and trained is None and _is_built_in(settings):
        # Too many segments are refused before the training and not after it.
        make_segments(people.all_rows.frame, replace(settings, protected=()))
    still_allowed = (
        trained is not None
        and _is_built_in(settings)
        and {*trained.features} <= {*people.usable_rows.features}
    )
    scorer = trained if trained and still_allowed else _scorer(people, progress)
    scoring_of(people, scorer, trained_here=_is_built_in(settings), progress=progress)
    return _checked(Analysis(source, settings, people, scorer, lost_reference=lost))


def _alike_but_for(fields: tuple[str, ...], old: Settings, new: Settings) -> bool:
    return all(getattr(new, name) == value for name, value in vars(old).items() if name not in fields)


def _only_regroups(old: Settings, new: Settings) -> bool:
    """Whether the same people have the same results, however they are grouped."""
    roles_alike = all(
        old.recode.get(name) == new.recode.get(name) for name in (*new.role_columns, *new.stages) if name
    )
    return roles_alike and _alike_but_for(_GROUPING, old, new)


def _is_built_in(settings: Settings) -> bool:
    return settings.builtin is not None


def _scorer(people: People, progress: Progress) -> Scorer:
    """The user's model, a column, or else a built-in model."""
    settings = people.settings
    if people.source.model is not None:
        return people.source.model
    if column := settings.score or settings.prediction:
        return ScoreColumn(
            column,
            decisions=not settings.score,
            amounts=settings.numeric,
            lowest_first=settings.lower_is_better,
        )
    assert settings.builtin is not None
    progress(0.1, "Training the model")
    return train_builtin(people.split[0], settings.builtin, seed=settings.seed)


def _checked(analysis: Analysis) -> Analysis:
    """Auditing now raises any error before the analysis replaces a working one."""
    if analysis.lacks_cut_off and not analysis.settings.explore:
        # Set-up tries a model on some of the rows only, and does not look again when a threshold is taken away.
        tally = scoring_for(analysis.people, analysis.baseline).tally
        if analysis.task == RANKING:
            raise UnansweredError(which_top(by_score=False), stated=analysis.settings)
        if not tally.probabilities:
            raise UnansweredError(which_cut_off("The scores", *tally.score_range), stated=analysis.settings)
    _ = analysis.audit
    return analysis
