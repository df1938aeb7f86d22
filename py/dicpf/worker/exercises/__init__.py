"""The class exercises, for the page, the worksheet and the teacher's key alike.

They are in order of reading level, so that each keeps its number at every level. No answer is written here:
each is read from a run. A model answer must hold on both editions of Crime, which the tests check.
"""

from dicpf.worker.exercises.general import BLOCK_COUNT, CORNERS, GAP, LAZY_GUESS, LEARNING, PATTERN
from dicpf.worker.exercises.higher import COURT, CREDIT, NOISE, OPPORTUNITY, RELEASED
from dicpf.worker.exercises.story import MEANINGS, PROBLEM, REPAIR

_GENERAL = PROBLEM, BLOCK_COUNT, GAP, LAZY_GUESS, REPAIR, MEANINGS, LEARNING, CORNERS, PATTERN
EXERCISES = {one.id: one for one in (*_GENERAL, COURT, CREDIT, RELEASED, OPPORTUNITY, NOISE)}
