"""Write data/example.csv: made-up members of a made-up sports club. No row is a real person.

The outcome is `renewed`. The private column is `student`, which age, visiting time, plan and
spending partly carry, and which also lowers the chance of renewing.
"""

import csv
import io

import numpy as np

from dicpf.paths import DATA

ROWS = 600
SEED = 0


def members(rng: np.random.Generator) -> dict[str, np.ndarray]:
    student = rng.random(ROWS) < 0.3
    keenness = rng.normal(size=ROWS)

    def around(others: float, students: float, spread: float, *, keen: float = 0) -> np.ndarray:
        return np.where(student, students, others) + keen * keenness + rng.normal(0, spread, ROWS)

    def whole(values: np.ndarray, low: int, high: int) -> np.ndarray:
        return values.round().clip(low, high).astype(int)

    table = {
        "member_id": np.array([f"M{1001 + row}" for row in range(ROWS)]),
        "age": whole(around(41, 27, 9), 18, 75),
        "months_as_member": whole(around(30, 17, 12, keen=4), 1, 72),
        "visits_per_month": whole(around(8, 8, 2, keen=3), 0, 24),
        "minutes_per_visit": whole(around(60, 62, 14, keen=6), 15, 150),
        "daytime_visits_percent": whole(around(32, 56, 17), 0, 100),
        "classes_booked": whole(around(5, 5, 2.5, keen=2), 0, 20),
        "distance_km": around(5, 3.5, 2, keen=-0.5).clip(0.2, 15).round(1),
        "cafe_spending": around(22, 14, 8, keen=2).clip(0, 60).round(2),
        "guests_brought": rng.poisson(1.5, ROWS),
        "satisfaction": whole(around(3.4, 3.4, 0.8, keen=0.6), 1, 5),
        "plan": np.array(["Basic", "Standard", "Plus"])[whole(around(1.1, 0.5, 0.7), 0, 2)],
        "main_activity": rng.choice(["Gym", "Swimming", "Climbing", "Racket sports"], ROWS),
        "branch": rng.choice(["Harbour", "Hill", "Park"], ROWS),
        "rents_locker": np.where(around(-0.3, -0.6, 1, keen=0.4) > 0, "yes", "no"),
        "student": np.where(student, "yes", "no"),
    }
    loyalty = around(0, -0.6, 0.6, keen=1) + (table["months_as_member"] - 26) / 30
    return table | {"renewed": np.where(loyalty > 0, "yes", "no")}


def example_text() -> str:
    table = members(np.random.default_rng(SEED))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table)
    writer.writerows(zip(*(values.tolist() for values in table.values()), strict=True))
    return text.getvalue()


if __name__ == "__main__":
    (DATA / "example.csv").write_text(example_text(), encoding="utf-8", newline="")
