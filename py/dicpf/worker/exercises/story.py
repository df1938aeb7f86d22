"""The exercises on either side of the paper's method: the problem, the repair, and what fair means."""

from dicpf.worker.exercises.questions import POINTS, Exercise, Question

PROBLEM = Exercise(
    id="problem",
    title="Does not asking help?",
    level=1,
    section="problem",
    job="check.ordinary",
    needs={"table": "crime"},
    starts={"cut-off": "0.5", "see-private": "off"},
    task="Leave the cut-off where it is, and read the gap. Then tick “Let the model see the private column”.",
    questions=(
        Question("blind", "What is the gap when the model cannot see that column?", lambda run: run["blind"]),
        Question(
            "change",
            "By how much does the gap change when it can?",
            lambda run: abs(run["seeing"] - run["blind"]),
            POINTS,
        ),
    ),
    hint="With the box ticked, the sentence under the dots gives both gaps. Subtract one from the other.",
    written="A company says: “Our model cannot be unfair: we never ask about race.” What would you reply?",
    model_answer="Not asking is not enough. Other columns stand in for the missing one, so the gap is much "
    "the same with it or without. And a company that never asks cannot even measure its gap.",
)
REPAIR = Exercise(
    id="repair",
    title="The price of the repair",
    level=1,
    section="repair",
    job="repair.run",
    needs={"table": "income", "flipped": "27"},
    finished=lambda run: "coins" in run,
    task="This switches the data to Income, where the group is women and a flag is a benefit. Press “Train "
    "on coin flips”, and compare coin flips with the ordinary model under “Five ways to decide”.",
    questions=(
        Question("gap", "What is the gap with coin flips?", lambda run: run["coins"]["gap"]),
        Question(
            "price",
            "How much higher is their error than the ordinary model’s?",
            lambda run: run["coins"]["error"] - run["ordinary"]["error"],
            POINTS,
        ),
    ),
    hint="The sentence under the bars gives the gap and the error, before and after.",
    written="Doing nothing has no gap either. Why is the repair better? And what use are flipped answers?",
    model_answer="Doing nothing gives no one the benefit, and is wrong far more often. The repair closes "
    "most of the gap for a few more mistakes. Any one answer may have been flipped, but the modeler knows "
    "about how many were, and can allow for that across thousands of rows.",
)
MEANINGS = Exercise(
    id="meanings",
    title="Two kinds of fair",
    level=1,
    section="meanings",
    job="meanings.idle",
    needs={"table": "compas"},
    starts={"cut-group": "0.5", "cut-others": "0.5"},
    finished=lambda run: run["aim"] == "meaning",
    presses=({"aim": "meaning"},),
    task="This switches the data to COMPAS, where each row is a defendant. Press “Flags mean the same”, and "
    "read the second pair of bars, which counts people who were not arrested again.",
    questions=(
        Question(
            "group",
            "What share of those in the group are wrongly flagged?",
            lambda run: run["rates"]["false_positive"]["group"],
        ),
        Question("others", "And of the others?", lambda run: run["rates"]["false_positive"]["others"]),
    ),
    hint="In each pair of bars, the upper one is the group. Each has its counts and its share beside it.",
    written="Now press “Equal mistakes”. Which setting would you want as a judge, and which as an innocent "
    "defendant? Who should choose?",
    model_answer="A judge may want flags that mean the same, to trust each one without asking about race. An "
    "innocent defendant in the group may want equal mistakes, or else is more likely to be wrongly flagged. "
    "Each setting gives up the other aim, so the choice is about values. A good answer says who bears each "
    "mistake, and gives them a voice.",
)
