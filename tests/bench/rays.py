"""Sight rays on a town of a million triangles, beside Embree. rays.c casts them, with no daemon."""
import json
import subprocess
from collections.abc import Iterator

from plan import Plan
from processes import require
from report import MIB, Row, Target

KINDS = {"sight": "rays of up to 40 m", "far": "rays across the town"}


def sight(plan: Plan) -> Iterator[Row]:
    triangles = plan.million_actors
    program = plan.tools / ("rays_beside_embree" if plan.with_peers else "rays")
    result = subprocess.run([program, str(plan.rounds), str(triangles), str(triangles)],
                            capture_output=True, text=True, timeout=600)
    require(result.returncode == 0, f"{program.name} failed: {result.stderr}")
    rounds = [json.loads(line) for line in result.stdout.splitlines()]
    first = rounds[0]

    def rates(key: str) -> list[float]:
        return [figures[key]["rate"] for figures in rounds]

    for kind, words in KINDS.items():
        blocked = first[f"npcd {kind}"]["blocked"]
        require(0 < blocked < triangles, f"{blocked} of {triangles} rays were blocked")
        peer = None
        if plan.with_peers:
            # Embree works in floats, so a ray that grazes an edge may go either way.
            require(abs(first[f"embree {kind}"]["blocked"] - blocked) <= triangles / 10_000,
                    "Embree blocked another number of rays")
            peer = Row(f"Embree {first['version']}, {words}", rates(f"embree {kind}"), "/s")
        yield Row(f"Sight, {words}", rates(f"npcd {kind}"), "/s", Target(">=", 0.5, "x"), peer,
                  f"{first['triangles']:,} triangles; {blocked / triangles:.0%} blocked")

    peer = Row("Embree, building", [r["embree build"] for r in rounds], "s") if plan.with_peers else None
    yield Row("Sight, building the tree", [r["npcd build"] for r in rounds], "s", against=peer,
              note=f"{first['bytes'] / MIB:.0f} MiB")
