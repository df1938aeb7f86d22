"""The sequel to "Run the attack". Its draws are those of the first attacker in `leak.py`."""

from collections.abc import Iterator
from dataclasses import replace

from dicpf.evaluation import audits
from dicpf.figures.attack import unsorted
from dicpf.figures.attack_strips import figure
from dicpf.worker.attack import exposure_of
from dicpf.worker.leak import whitening_of
from dicpf.worker.problem import sample_of
from dicpf.worker.protocol import Request, Update, watch


def run(request: Request) -> Iterator[Update]:
    study, rho, shown, known = request.study, request.rho, sample_of(request), exposure_of(request)
    yield Update({"attack-strips": unsorted(shown)}, progress=0)
    attacker = audits.knowing_rows(study, whitening_of(request), rho)
    yield Update(progress=0)
    ranked = audits.rank(study, attacker, rho, request.rng().spawn(1)[0])
    if ranked and not ranked.is_blank:
        yield Update({"attack-strips": figure(shown, known, ranked)}, progress=0)
        _, luck = yield from watch(
            audits.against_luck(study, attacker, audits.NO_DEFENCE, rho, request.rng())
        )
        ranked = replace(ranked, luck=luck)
    yield Update({"attack-strips": figure(shown, known, ranked)})
