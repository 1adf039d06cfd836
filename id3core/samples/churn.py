"""A generated table of 50,000 customers. Nobody in it is real."""

from __future__ import annotations

import numpy as np


def churn_cells() -> dict[str, list[str]]:
    # Links name this sample, so it uses the one generator whose stream NumPy never changes.
    random, n = np.random.RandomState(7), 50_000
    contract = random.choice(["monthly", "one year", "two years"], n, p=[0.5, 0.3, 0.2])
    plan = random.choice(["basic", "standard", "premium"], n, p=[0.4, 0.4, 0.2])
    payment = random.choice(["card", "bank transfer", "invoice"], n, p=[0.5, 0.3, 0.2])
    region = random.choice(["north", "south", "east", "west"], n)
    months, age = random.randint(1, 73, n), random.randint(18, 81, n)
    calls = random.choice(8, n, p=[0.3, 0.28, 0.18, 0.1, 0.06, 0.04, 0.025, 0.015])
    fee = 20 + 20 * (plan == "standard") + 45 * (plan == "premium") + random.randint(0, 30, n)
    risk = np.full(n, 0.04)
    risk[(contract == "monthly") & (payment == "invoice")] = 0.25
    risk[(contract == "monthly") & (months <= 12)] = 0.35
    risk[(contract == "monthly") & (months <= 12) & (fee > 55)] = 0.75
    risk[(contract != "two years") & (calls >= 4)] = 0.65
    columns = {
        "contract": contract,
        "plan": plan,
        "payment": payment,
        "region": region,
        "months": months,
        "monthly fee": fee,
        "support calls": calls,
        "age": age,
        "churned": np.where(random.random_sample(n) < risk, "yes", "no"),
    }
    return {name: list(map(str, column.tolist())) for name, column in columns.items()}
