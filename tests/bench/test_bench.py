"""The benchmark runs every row, catches wrong results and reports them. Nothing is timed here."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import weft
from weftbench import catalogue, chart, cliffs, tables
from weftbench.check import WrongResultError
from weftbench.inputs import vector
from weftbench.measure import Bench, Request, blank_result
from weftbench.programs import steady
from weftbench.programs.cases import PROGRAMS, SMALL_CASE, Case
from weftbench.programs.processes import Team
from weftbench.programs.runners import WeftRunner
from weftbench.results import load
from weftbench.timing import CAREFUL_CPU, CAREFUL_GPU, Clock
from weftbench.work import Row, Work
from weftbench.worker import Worker
from weftbench.workloads import elementwise, random_numbers, sorting

POWER = 16
SKIP_STATUS = 77


@pytest.fixture(scope="module")
def bench():
    try:
        made = Bench(Request("sweep", POWER, ["NumPy"]))
    except weft.Error as error:
        if error.code != "no_device":
            raise
        pytest.exit(f"skipped: {error}", SKIP_STATUS)
    if made.on_gpu:
        made.peers.clear()
    made.clock = Clock(samples=1, sample_seconds=0, total_seconds=0)
    return made


def measure_changed(bench, work, **changes):
    return bench.measure(Row("changed", lambda _: replace(work, **changes), "variant"))


def run_program(*arguments):
    folders = [Path(__file__).parent, Path(weft.__file__).parents[1]]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders))}
    command = [sys.executable, "-m", "weftbench", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


EVERY_ROW = catalogue.rows_of("sweep", POWER) + catalogue.JOBS


@pytest.mark.parametrize("row", EVERY_ROW, ids=lambda row: row.name)
def test_row_is_right(bench, row):
    result = bench.measure(row)
    if "skipped" in result:
        pytest.skip(result["skipped"])
    assert result["failures"] == {}
    assert result["weft"]["ms"] > 0
    assert result["peers_ms"].keys() == bench.peers.keys()
    if row.kind == "target" and "unique" not in row.name:  # Small arrays have few equal keys.
        assert result["weft"]["limit_t"] == pytest.approx(row.target / row.allowance, rel=0.4)


def test_names_are_distinct():
    assert len({row.name for row in EVERY_ROW}) == len(EVERY_ROW)


def test_one_wrong_element_is_caught_and_not_timed(bench):
    def nearly(_, a, b):
        total = weft.add(a, b)
        weft.add(total[40_000], 0.001, out=total[40_000, ...])
        return total

    result = measure_changed(bench, elementwise.add(vector(2**POWER)), weft=nearly)
    assert "at 40000" in result["failures"]["Weft"]
    assert "weft" not in result


@pytest.mark.parametrize(
    ("work", "form", "words"),
    [
        (elementwise.add(vector(99)), lambda _, a, b: weft.add(a, b)[1:], "shape"),
        (elementwise.add(vector(99)), lambda _, a, b: weft.add(a, float("nan")), "nan"),
        (elementwise.add(vector(99, "int64")), lambda _, a, b: a, "at 0"),
        (
            elementwise.multiply(vector(99, "complex64")),
            lambda _, a, b: weft.conj(a * b),
            "at 0",
        ),
        (sorting.top(vector(999)), lambda _, x: weft.top_k(x, 100)[0], "1 results, not 2"),
        (
            random_numbers.normal(2**POWER),
            lambda device, _: weft.random.default_rng(0, device=device).normal(
                size=[2**POWER], dtype="float32", scale=1.1
            ),
            "at 1",
        ),
    ],
)
def test_other_wrong_results_are_caught(bench, work, form, words):
    assert words in measure_changed(bench, work, weft=form)["failures"]["Weft"]


def test_a_wrong_peer_is_named_and_not_counted(bench):
    if bench.on_gpu:
        pytest.skip("NumPy is a peer only on the CPU")
    result = measure_changed(bench, elementwise.add(vector(99)), numpy=lambda _, a, b: a - b)
    assert list(result["failures"]) == ["NumPy"]
    assert result["peers_ms"] == {}
    assert "weft" in result


def test_scratch_memory_is_seen(bench):
    def wasteful(device, a, b):
        total = a + b
        device.synchronize()
        return total.astype("float32")

    work = elementwise.add(vector(2**20))
    assert not cliffs.takes_too_much_scratch(measure_changed(bench, work))
    result = measure_changed(bench, work, weft=wasteful)
    assert result["weft"]["scratch_bytes"] == 4 * 2**20
    assert cliffs.takes_too_much_scratch(result)


def test_a_timed_call_does_its_work_and_only_that(bench, monkeypatch):
    def count_kernels(_clock, call, _wait):
        before = bench.device.kernel_count
        for _ in range(3):
            call()
        return bench.device.kernel_count - before

    monkeypatch.setattr(Clock, "milliseconds", count_kernels)
    # They are one kernel only if the reference has not shared Weft's inputs.
    result = measure_changed(bench, elementwise.add(vector(99)), weft=lambda _, a, b: (a + b) * 1)
    assert result["weft"]["ms"] == 3


def test_a_result_that_stays_pending_is_caught(bench):
    def pairs_and_sums(_, x):
        pairs = x.reshape([-1, 1]) - x
        return pairs, weft.reduce("max", pairs, 1)

    def reference(_, x):
        return x[:, None] - x, x - x.min()

    result = measure_changed(bench, Work([vector(1024)], pairs_and_sums, reference))
    assert "stayed pending" in result["failures"]["Weft"]


@pytest.mark.parametrize("wait_seconds", [0, 3e-4, 1e-3])
def test_the_clock_leaves_out_what_a_run_pays_once(monkeypatch, wait_seconds):
    spent = []
    monkeypatch.setattr("weftbench.timing.time.perf_counter", lambda: sum(spent))
    ms = CAREFUL_GPU.milliseconds(lambda: spent.append(5e-4), lambda _: spent.append(wait_seconds))
    assert ms == pytest.approx(0.5)


def test_a_slow_lone_call_does_not_flatter_the_cpu(monkeypatch):
    monkeypatch.setattr("weftbench.timing.seconds_for", lambda calls, *_: {1: 4e-3, 2: 6e-3}[calls])
    assert CAREFUL_CPU.milliseconds(None, None) == pytest.approx(3)


def test_each_contender_keeps_its_best_turn(bench, monkeypatch):
    if bench.on_gpu:
        pytest.skip("NumPy is a peer only on the CPU")
    times = iter([5, 8, 2, 9, 4, 6])
    monkeypatch.setattr(Clock, "milliseconds", lambda *_: next(times))
    monkeypatch.setattr("weftbench.measure.MOST_SECONDS_FOR_TURNS", float("inf"))
    monkeypatch.setattr(bench, "clock", replace(bench.clock, turns=3))
    result = measure_changed(bench, elementwise.add(vector(99)))
    assert (result["weft"]["ms"], result["peers_ms"]) == (2, {"NumPy": 6})
    assert result["ratio_to_best_peer"] == 3


def test_each_part_of_a_report_has_its_own_mean_and_median():
    def row(kind, ratio):
        figures = {
            "ms": 1,
            "t": 1,
            "share_of_limit": 1,
            "scratch_bytes": 0,
            "scratch_limit_bytes": 0,
        }
        peer = {"peers_ms": {"NumPy": ratio}, "best_peer": "NumPy", "ratio_to_best_peer": ratio}
        return blank_result(Row(kind, None, kind)) | {"weft": figures} | peer

    rows = [
        row("target", 1),
        row("operation", 5),
        row("target", 2),
        row("job", 7),
        row("target", 32),
    ]
    setting = {"t_ms": 1, "reference": "", "versions": {"NumPy": "2"}, "missing_peers": {}}
    results = {"command": "bench", "device": "CPU", "power": 24, "library_bytes": None}
    results |= {"host_costs": [], "host_failures": {}}
    results["runs"] = [{"threads": 1, "setting": setting, "rows": rows}]
    lines = tables.markdown(results).replace(" ", "").splitlines()
    assert [line for line in lines if line.startswith("|NumPy")] == [
        "|NumPy|3|4.00|2.00|",
        "|NumPy|1|5.00|5.00|",
        "|NumPy|1|7.00|7.00|",
    ]
    assert "Single calls: geometric mean 4.00x" in chart.svg(results)


@pytest.mark.usefixtures("bench")
def test_a_sweep_can_be_held_to_topics():
    names = run_program("sweep", "--list", "--topics", "rows,operands").stdout.splitlines()
    assert {"max on axis 1, N x 17", "stack 64 columns"} <= set(names)
    assert not {"add float32", "power of 2.5, float32"} & set(names)


def test_cliffs_are_ranked():
    def row(name, ms, kind="variant", **peers):
        figures = {"ms": ms, "limit_t": 0.5, "share_of_limit": 1 / ms}
        return {"name": name, "kind": kind, "allowance": 2, "weft": figures, "peers_ms": peers}

    rows = [row("fine", 2), row("slow", 4), row("behind", 1, NumPy=0.2), row("small", 4, "size")]
    run = {"rows": rows, "setting": {"t_ms": 2, "smallest_call_ms": 0.5}}
    ranked = cliffs.ranked_cliffs({"on_gpu": True}, run)
    assert [(cliff.row["name"], cliff.severity) for cliff in ranked] == [("behind", 5), ("slow", 2)]


@pytest.mark.parametrize(
    ("stop", "words"), [(signal.SIGKILL, "status -9"), (signal.SIGSTOP, "no answer")]
)
@pytest.mark.usefixtures("bench")
def test_a_lost_process_costs_one_row(stop, words):
    worker = Worker(
        Request("bench", POWER, []), None, patience=0.1 if stop == signal.SIGSTOP else 60
    )
    os.kill(worker.process.pid, stop)
    assert words in tables.progress_line(worker.measure(elementwise.ADD))
    worker.patience = 60
    assert "weft" in worker.measure(elementwise.ADD)
    worker.stop()


def test_the_program_writes_json_tables_and_a_chart(bench, tmp_path):
    saved, picture = tmp_path / "run.json", tmp_path / "run.svg"
    peer = "CuPy" if bench.on_gpu else "NumPy"
    options = "--size", POWER, "--threads", 1, "--peers", peer, "--json", saved
    ran = run_program(*options, "add float32", "heat", "view", "flush", "scope")
    assert ran.returncode == 0, ran.stderr
    results = json.loads(saved.read_text())
    (run,) = results["runs"]
    assert [row["name"] for row in run["rows"]] == ["add float32", "heat job"]
    assert {cost["name"].split()[0] for cost in results["host_costs"]} == {"make", "flush", "scope"}
    if peer in run["setting"]["missing_peers"]:
        assert f"{peer} is missing" in ran.stdout
        return

    add = run["rows"][0]
    ratio = add["peers_ms"][peer] / add["weft"]["ms"]
    assert run["geometric_means"][peer] == pytest.approx(ratio)
    assert f"{ratio:.2f}" in ran.stdout
    assert run_program("report", saved, picture).stdout == ran.stdout
    assert "heat job" in ElementTree.parse(picture).getroot().itertext()


@pytest.fixture(scope="module")
def runner(bench):
    made = WeftRunner()
    made.clock = bench.clock
    return made


@pytest.mark.parametrize("power", [10, 14])
@pytest.mark.parametrize("name", PROGRAMS)
def test_whole_program_is_right_and_fused(runner, name, power):
    runner.prepare(Case(name, power))
    figures = runner.time(Case(name, power))
    assert 0 < figures["kernels"] < figures["off_kernels"]


def test_a_wrong_program_is_caught(runner, monkeypatch):
    program = PROGRAMS["Jacobi step"]

    def jacobi(xp, u):
        return program.form(xp, u) * 1.001

    monkeypatch.setitem(PROGRAMS, program.name, replace(program, form=jacobi))
    with pytest.raises(WrongResultError, match="the result has"):
        runner.prepare(Case(program.name, 10))


def test_the_limit_counts_every_pass(runner):
    assert runner.time(Case("Adam in place", 10))["least_bytes"] == 7 * 4 * 2**10
    assert runner.time(Case("standardise 64 columns", 10))["least_bytes"] == 3 * 4 * 2**10


def test_targets_scale_with_the_copy():
    assert Case("Adam", 26).target_ms(2 * 0.715) == pytest.approx(2 * 0.65)
    assert Case("Adam", 22).target_ms(0.715) is None
    assert SMALL_CASE.target_ms(1) == SMALL_CASE.target_ms(2) == pytest.approx(0.0102)


def test_a_wrong_or_lost_peer_of_a_program_fails_alone(bench):
    if bench.on_gpu:
        pytest.skip("NumPy is a peer only on the CPU")
    wrong, lost, right = cases = [Case("Jacobi step", power) for power in (10, 11, 12)]
    ours, peer = teams = [Team(name, 1, patience=60) for name in ("Weft", "NumPy")]
    steady.prepare(teams, cases, peer_seconds=600)
    peer.samples[wrong][0][7] += 1
    peer.processes[0].process.kill()
    rows = {case: steady.measure_row(case, ours, [peer], turns=1) for case in cases}
    for team in teams:
        team.stop()
    assert all("weft" in row for row in rows.values())
    assert "at 7" in rows[wrong]["failures"]["NumPy"]
    assert "status -9" in rows[lost]["failures"]["NumPy"]
    assert [list(row["peers_ms"]) for row in rows.values()] == [[], [], ["NumPy"]]
    assert rows[right]["failures"] == {}


def test_the_programs_command_writes_json_and_tables(bench, tmp_path):
    saved, peers = tmp_path / "programs.json", [] if bench.on_gpu else ["NumPy"]
    options = "--sizes", 10, f"--peers={','.join(peers)}", "--json", saved
    ran = run_program("programs", *options, "Adam in place", "Life")
    assert ran.returncode == 0, ran.stderr
    results = json.loads(saved.read_text())
    assert [row["name"] for row in results["rows"]] == ["Adam in place", "Game of Life"]
    for row in results["new_chains"][0], results["first_runs"][0]:
        assert row["ms"].keys() == {"Weft", "off"}

    # The geometric means, and then the medians.
    means = [line for line in ran.stdout.splitlines() if "all sizes" in line]
    for row, line in zip(results["rows"] * 2, means, strict=True):
        assert list(row["peers_ms"]) == peers
        assert f"{row['weft']['off_ms'] / row['weft']['ms']:.2f}" in line


def test_other_json_is_refused(tmp_path):
    path = tmp_path / "other.json"
    path.write_text('{"runs": []}')
    with pytest.raises(ValueError, match="does not hold the results"):
        load(path)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["no such row"], "see --list"),
        (["--peers", "Nobody"], "no peer is named Nobody"),
        (["sweep", "--topics", "nothing"], "any of rows"),
        (["programs", "no such program"], "see --list"),
        (["programs", "--peers", "Nobody"], "no peer is named Nobody"),
        (["programs", "--sizes", "9"], "from 10 to 28"),
        (["programs", "--parts", "last"], "any of steady"),
    ],
)
@pytest.mark.usefixtures("bench")
def test_bad_arguments_are_explained(arguments, words):
    ran = run_program(*arguments)
    assert ran.returncode == 2
    assert words in ran.stderr
