"""The exercises that every reading level shows."""

from dicpf.figures.lab_corners import FILTER, PENALTY, PROMPTS
from dicpf.figures.words import BLOCK, BLOCKS, OFFICE
from dicpf.worker.exercises.questions import COUNT, POINTS, Exercise, Question, Values

CRIME = {"table": "crime", "rounds": "0"}
OPENING = CRIME | {"strictness": "0.01"}
DESCRIBED = {"mode": "described"}
AGAINST = {"better": "Less often", "same": "About as often", "worse": "More often"}
CLOSERS = {
    "filter": f"Just {FILTER}",
    "penalty": f"Just {PENALTY}",
    "either": "Either one",
    "both": "Only both together",
    "nothing": "Not even both",
}


def _pooled_gap(run: Values) -> float:
    others, group = run["flagged_outside"], run["flagged_in_group"]
    return abs(group - others)


BLOCK_COUNT = Exercise(
    id="blocks",
    title=f"Count the {BLOCKS}",
    level=1,
    section="filter",
    job="check.slider",
    needs=CRIME,
    starts=OPENING,
    task=f"Add up the {BLOCKS} that each {OFFICE} sends. Then drag Strictness towards “strict”, a step at a "
    f"time, until an {OFFICE} has nothing to send.",
    questions=(
        Question("total", f"How many {BLOCKS} pass before you drag?", lambda run: sum(run["opening"]), COUNT),
        Question(
            "tightest",
            f"How many pass at the last step where every {OFFICE} still sends something?",
            lambda run: sum(run["tightest"]),
            COUNT,
        ),
    ),
    hint="Each panel has its count at the top. The arrow keys move the slider one step. When a count reaches "
    "zero, go back one.",
    written="Why not make the test as strict as it can be?",
    model_answer=f"The model is built only from the {BLOCKS} that pass. A stricter test leaves fewer to work "
    "with, and in the end none. A test that lets nothing through leaves no model at all.",
)
GAP = Exercise(
    id="gap",
    title="Work out the gap",
    level=1,
    section="train",
    job="train.run",
    needs=CRIME | DESCRIBED | {"strictness": "0.05"},
    task="This uses a looser test, so that the models flag plenty of communities. Press “Train the modeler”, "
    "and read the two “flagged” bars.",
    questions=(
        Question("bars", "How far apart are the two flagged rates?", _pooled_gap, POINTS),
        Question("lazy", "How often is flagging no one wrong?", lambda run: run["flag_no_one_error"]),
        Question("against", "Beside that, the models are wrong…", lambda run: run["answer"], options=AGAINST),
    ),
    hint="Take the smaller flagged percentage from the larger. It can differ a little from the average gap "
    "of the fifty dots. Flagging no one is the dashed line.",
    written="What gap does flagging no one have? Does that make it a good rule?",
    model_answer="It has no gap, since it flags none of either group. But it finds none of the communities "
    "that it was meant to find. A model is worth having only if its gap is small and it also makes fewer "
    "mistakes than that rule.",
)
LAZY_GUESS = Exercise(
    id="lazy",
    title="The attack against the lazy guess",
    level=1,
    section="attack",
    job="attack.run",
    needs=OPENING,
    finished=lambda run: run["accuracy"] is not None,
    task="Press “Run the attack”, and compare its score with that of the lazy guess.",
    questions=(
        Question("attack", "On average, how often is the attack right?", lambda run: run["accuracy"]),
        Question(
            "lead", "How far ahead is the lazy guess?", lambda run: run["lazy"] - run["accuracy"], POINTS
        ),
    ),
    hint="Both scores are in the sentence under the chart. Take one from the other.",
    written="The lazy guess scores well. Has it learned any secret? Does the attack’s score show that "
    "the secret is safe?",
    model_answer="No to both. The lazy guess gives every community the same answer, and scores well only "
    "because the group is small. The attack does about as well as a coin, which shows that this attack is "
    "weak. Another might do better.",
)
LEARNING = Exercise(
    id="learn",
    title="What practice changes",
    level=1,
    section="learn",
    job="learn.run",
    needs={"table": "crime", "strictness": "0.01", "learn-until": "100"},
    task="Press “Start learning”, and let it run until it stops at round 100.",
    questions=(
        Question(
            "fewer",
            f"How many fewer {BLOCKS} pass than at the start?",
            lambda run: run["passing_at_start"] - run["passing"],
            COUNT,
        ),
        Question(
            "still",
            "Of those that pass, how many never moved?",
            lambda run: run["never_moved_passing"],
            COUNT,
        ),
    ),
    hint="The sentence under the bars gives the count now, and the count at the start.",
    written=f"Any {BLOCK} that never moved gives nearly the same score to every community. Does it pass only "
    "because it is so faint? How could you find out?",
    model_answer="Faintness would be enough, since a score that hardly varies cannot differ much between two "
    "groups. To find out, stretch every score to the same spread and measure its link again: that is its "
    "correlation. Here those links are still weak, so they do not pass merely by being faint.",
)
CORNERS = Exercise(
    id="corners",
    title="What closes the gap?",
    level=1,
    section="lab",
    job="lab.run",
    needs=CRIME,
    finished=lambda run: run["answer"] is not None,
    presses=tuple({"lab-corner": corner} for corner in PROMPTS),
    task="Under “Which one closes the gap?”, press each of the four squares in turn.",
    questions=(
        Question("open", "What is the gap with both off?", lambda run: run["corners"]["neither"]["gap"]),
        Question("closer", "What closes nearly all of it?", lambda run: run["answer"], options=CLOSERS),
        Question(
            "price",
            "How much higher is the error with both on than with both off?",
            lambda run: run["corners"]["both"]["error"] - run["corners"]["neither"]["error"],
            POINTS,
        ),
    ),
    hint="Each square shows its own gap and error once you have pressed it. Let one finish before the next.",
    written="Suppose a flag brings a community extra funding. Which square would you choose? What if it "
    "brings extra police stops?",
    model_answer="There is no single right choice. With both on, the gap closes because almost no one is "
    "flagged, so almost no one gets the funding or the stops. With both off there are fewer mistakes, but "
    "one group is flagged far more often. A good answer says who gains, who is harmed, and who "
    "should decide.",
)
PATTERN = Exercise(
    id="pattern",
    title="A sharper attack",
    level=1,
    section="leak",
    job="leak.run",
    needs=OPENING | {"leak-hidden": "private"},
    finished=lambda run: run["knowing_rows"] is not None,
    task="Press “Read the pattern”, then tick “Reveal the true group”.",
    questions=(
        Question(
            "found", "How many of the group does the first attacker find?", lambda run: run["found"], COUNT
        ),
        Question(
            "balanced", "What is its balanced accuracy?", lambda run: run["knowing_rows"]["balanced_accuracy"]
        ),
        Question("lazy", "And that of the lazy guess?", lambda run: run["lazy"]["balanced_accuracy"]),
    ),
    hint="The count is in the sentence under the attackers’ order. The balanced scores are the paler bars.",
    written=f"No {OFFICE} ever sent the private column. How did it get out?",
    model_answer=f"Each {BLOCK} that is held back is a clue, because it must be linked to the private "
    "column. Together the clues show which mix of the public columns follows the private one, and anyone can "
    "read the public columns.",
)
