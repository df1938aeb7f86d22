"""The exercises that the higher reading levels add."""

from dicpf.worker.exercises.general import AGAINST, CRIME, DESCRIBED, OPENING
from dicpf.worker.exercises.questions import FRACTION, POINTS, Exercise, Question

BOLD_TRY = {"lab-penalty": "0.01", "lab-steps": "converge", "lab-intercept": "off", "lab-rule": "size"}

COURT = Exercise(
    id="compas",
    title="The same method on court records",
    level=2,
    section="train",
    job="train.run",
    needs=OPENING | DESCRIBED | {"table": "compas"},
    task="This switches the data to COMPAS, where each row is a defendant. Press “Train the modeler”.",
    questions=(
        Question("gap", "What is the average gap?", lambda run: run["gap"]),
        Question("error", "What is the average error?", lambda run: run["error"]),
        Question(
            "against", "Beside flagging no one, they are wrong…", lambda run: run["answer"], options=AGAINST
        ),
    ),
    hint="All three are in the sentence under the dots.",
    written="Someone says that the gap is small, so a court should use this model. What would you reply?",
    model_answer="A small gap does not make it useful. It is wrong nearly half the time, which is no better "
    "than flagging no one. Also, the outcome is a new arrest, not a new crime, and arrests depend partly on "
    "where the police look.",
)
CREDIT = Exercise(
    id="credit",
    title="A weak attack on Credit",
    level=3,
    section="leak",
    job="leak.run",
    needs=OPENING | {"table": "credit", "leak-hidden": "private"},
    finished=lambda run: run["knowing_rows"] is not None,
    task="This switches the data to Credit. Press “Read the pattern”, tick “Reveal the true group”, and "
    "open “Show the numbers” under the scores.",
    questions=(
        Question(
            "attack", "What is the first attacker’s AUC?", lambda run: run["knowing_rows"]["auc"], FRACTION
        ),
        Question(
            "fit",
            "And that of the linear fit told half the answers?",
            lambda run: run["linear_fit"]["auc"],
            FRACTION,
        ),
    ),
    hint="AUC is the last column of the table.",
    written="The attack is far weaker here than on Crime. Does the filter deserve the credit?",
    model_answer="No. The attack ranks rows by a linear score of the public features, and here even a linear "
    "fit that is given the private column is weak. These features carry little of it, filter or no filter.",
)
RELEASED = Exercise(
    id="released",
    title="One overwritten variable",
    level=3,
    section="train",
    job="train.run",
    needs=OPENING | {"mode": "released"},
    task="This chooses the released code’s learner. Press “Train the modeler”.",
    questions=(
        Question("error", "What is the mean error?", lambda run: run["error"]),
        Question(
            "flagged",
            "What share of all the test rows is flagged, both groups together?",
            lambda run: run["flagged"],
        ),
    ),
    hint="The bars give counts. Add the two flagged counts, and divide by the sum of the two totals.",
    written="Why does this learner flag so many rows?",
    model_answer="It fits at most two coefficients, and the rest keep their random positive start. The score "
    "is then mostly an arbitrary sum of many atoms’ scores, and any sum of size one half or more is a flag.",
)
OPPORTUNITY = Exercise(
    id="opportunity",
    title="Another kind of fair",
    level=4,
    section="lab",
    job="lab.run",
    needs=CRIME,
    starts=OPENING | BOLD_TRY,
    finished=lambda run: list(run["settings"].values()) == [0.01, 0.01, None, False, "size"],
    task="This keeps the filter and all but removes the penalty. Press “Try these settings”, and read the "
    "latest try, group by group.",
    questions=(
        Question("gap", "What is the parity gap?", lambda run: run["gap"]),
        Question(
            "rates",
            "How far apart are the groups’ true-positive rates?",
            lambda run: abs(run["true_positive_rates"][1] - run["true_positive_rates"][0]),
            POINTS,
        ),
    ),
    hint="A true-positive rate is the share flagged among the rows that have the outcome.",
    written="Every atom in this model passed the filter. Why is the gap so large? Would a perfect predictor "
    "close either gap?",
    model_answer="The filter bounds each atom’s covariance, but a score’s covariance is their weighted sum, "
    "and a tiny penalty allows large weights. A perfect predictor would have equal true-positive rates, but "
    "its parity gap would be the difference between the base rates.",
)
NOISE = Exercise(
    id="noise",
    title="The price of noise",
    level=5,
    section="leak",
    job="defend.run",
    needs=OPENING | {"leak-defence": "flip"},
    finished=lambda run: all(None not in level.values() for level in run["levels"]),
    task="Press “Add the noise”. Read the medians for medium noise. Give the AUC as a decimal or "
    "a percentage.",
    questions=(
        Question("auc", "What is the attack’s AUC?", lambda run: run["levels"][2]["auc"], FRACTION),
        Question("gap", "What is the models’ gap?", lambda run: run["levels"][2]["gap"]),
    ),
    hint="“Show the numbers”, under each chart, lists the medians.",
    written="Why does flipping decisions cost fairness so much sooner than it buys privacy?",
    model_answer="A flip can release an atom that failed the test, and the learner can use even a few of "
    "those. The attacker pools hundreds of decisions and allows for the noise, so it still reads the "
    "pattern. Only as the flips near one half do the decisions stop carrying information, and then there is "
    "no filter left.",
)
