"""The table of results, and the lines that say what they were measured on."""
import os
import platform
import re
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import peers
from plan import Plan

MIB = 2**20
COLUMNS = "{:<46} {:>14} {:<24} {:>8}  {:<10} {:<6} {}"


@dataclass(frozen=True)
class Target:
    """A bound on a row's ratio if it is in "x", and otherwise on its median."""
    relation: str
    bound: float
    unit: str = ""

    def holds(self, value: float) -> bool:
        return {">=": value >= self.bound, "<=": value <= self.bound, "<": value < self.bound}[self.relation]


@dataclass
class Row:
    name: str
    values: Sequence[float]
    unit: str
    target: Target | None = None
    against: "Row | None" = None
    note: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def ratio(self) -> float | None:
        return self.median / self.against.median if self.against else None

    @property
    def holds(self) -> bool | None:
        value = self.ratio if self.target and self.target.unit == "x" else self.median
        return self.target.holds(value) if self.target and value is not None else None

    def __str__(self) -> str:
        spread = f"{figure(min(self.values))} to {figure(max(self.values))}" if len(self.values) > 1 else ""
        target = f"{self.target.relation} {self.target.bound:g}{self.target.unit}" if self.target else ""
        return COLUMNS.format(self.name, f"{figure(self.median)} {self.unit}", spread,
                              "" if self.ratio is None else f"{figure(self.ratio)}x", target,
                              {True: "yes", False: "NO", None: ""}[self.holds], self.note).rstrip()


def figure(value: float) -> str:
    """To three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{round(rounded, 4):g}"


def generator_note(cpu_shares: Sequence[float]) -> str:
    return f"generator {statistics.median(cpu_shares):.0%} of a core"


def cpu_note(seconds: float, count: float, work: str) -> str:
    """The processor time for each of `count` units of work."""
    each = seconds / count
    return f"{figure(each * 1e9)} ns a {work}" if work == "move" else f"{figure(each * 1e6)} us a {work}"


def file_system(folder: Path) -> str:
    """Its type; or "-" in a chroot, from which the mount can't be seen."""
    return subprocess.check_output(["df", "--output=fstype", folder], text=True).split()[-1]


def heading(plan: Plan) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    folder = Path(tempfile.gettempdir()).resolve()
    version = subprocess.check_output([plan.npcd, "--version"], text=True).strip()
    return "\n".join([
        f"{models[0]}, {len(os.sched_getaffinity(0))} cores, {memory / 2**30:.0f} GiB; "
        f"Linux {platform.release()}; load average {os.getloadavg()[0]:.1f}; "
        f"databases in {folder} ({file_system(folder)})",
        "; ".join([version, *(peers.versions() if plan.with_peers else []), f"rounds: {plan.rounds}"]),
        "",
        COLUMNS.format("Measure", "Median", "Min to max", "Ratio", "Target", "Holds", "").rstrip()])
