"""The dots under every block's score. Like the first step, this has no button."""

from collections.abc import Iterator

from dicpf.evaluation.sample import block_scores
from dicpf.figures import block_strips
from dicpf.worker.problem import proxies_of, sample_of
from dicpf.worker.protocol import Request, Update


def idle(request: Request) -> Iterator[Update]:
    study, shown = request.study, sample_of(request)
    yield Update(progress=0.5)
    scores = block_scores(shown, study.blocks)
    figures = block_strips.examples(study, shown, scores, proxies_of(request))
    yield Update(figures, {"details": block_strips.by_bar(study, scores)})
