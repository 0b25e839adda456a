import pytest

from tests.released.runs import RUNS, arguments, keys_of, output_of

# A flag that ends in = takes a value.
SHARED = """--protected= --label= --positive= --label-cut= --bins= --count= --weight= --feature= --drop= --score=
    --prediction= --model= --trust --seen --unseen --builtin= --threshold= --adverse --test= --scores= --id=
    --sheet= --header --no-header --names= --separator= --decimal= --missing= --tolerance= --seed= --config="""
FLAGS = {
    "": f"--host= --port= --browser --no-browser {SHARED}",
    "dashboard": f"--host= --port= --browser --no-browser {SHARED}",
    "audit": f"--fail-on= --within= --strict --json {SHARED}",
    "optimize": "--criterion= --max-gap= --cost-ratio= --capacity= --floor= --randomize --holdout= --output= "
    f"--json {SHARED}",
    "retrain": "--criterion= --max-gap= --output= --strength= --steps= --adversary-rows= --unbalanced "
    f"--adversary-outcomes= --json {SHARED}",
    "discover": f"--json {SHARED}",
    "report": f"--output= --kind= --scoring-rate --exclude-small {SHARED}",
    "apply": "--policy= --output= --score= --model= --trust --id= --sheet= --missing=",
    "score": "--model= --output= --sheet= --missing=",
    "language": "--model= --data= --limit= --full --seed= --language= --translations= --adjectives --words= "
    "--attribute= --export= --json",
}


@pytest.mark.parametrize("command", FLAGS)
def test_every_flag_is_accepted(cli, command):
    """An unknown flag is refused before help is shown. A switch that took a value would swallow the next flag."""
    flags = FLAGS[command].split()
    given = [part for flag in flags for part in ([f"{flag}1"] if flag.endswith("=") else [flag, "--help"])]
    ran = cli(*command.split(), *given, "--help")
    assert (ran.status, ran.err) == (0, "")
    for switch in (flag for flag in flags if not flag.endswith("=")):
        assert "does not take a value" in cli(*command.split(), f"{switch}=1", "--help").err
    assert cli(*command.split(), "--never-released=1", "--help").status == 2


@pytest.mark.parametrize("name", RUNS)
def test_every_json_key_remains(run, recorded, tmp_path, name):
    assert set(recorded["keys"][name].split()) - keys_of(output_of(run, RUNS[name], tmp_path)) == set()


@pytest.mark.parametrize(
    "criterion",
    ["demographic_parity", "equal_opportunity", "equalized_odds", "four_fifths", "none", "single_threshold"],
)
def test_optimize_takes_every_criterion(cli, criterion):
    assert cli(*arguments(RUNS["optimize"]), "--criterion", criterion).json["fit"]["criterion"] == criterion


@pytest.mark.parametrize("criterion", ["demographic_parity", "equal_opportunity", "equalized_odds"])
def test_the_exit_status_tells_a_passed_gate_from_a_failed_one_and_from_bad_input(cli, criterion):
    gate = [*arguments(RUNS["audit"]), "--fail-on", criterion]
    assert cli(*gate).status == 1
    assert cli(*gate, "--tolerance", 0.99).status == 0
    assert cli(*gate, "--protected", "no such column").status == 2
