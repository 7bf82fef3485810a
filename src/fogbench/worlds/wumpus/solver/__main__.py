"""Regenerates the optimal policy's table."""

from fogbench.worlds.wumpus.policy import TABLE, policy_text
from fogbench.worlds.wumpus.solver.search import solve

policy = solve()
TABLE.write_text(policy_text(policy), encoding="ascii", newline="\n")
print(f"Wrote {len(policy.plans):,} plans, worth {policy.value}, to {TABLE}")
