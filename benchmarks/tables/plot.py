"""Our scores against the papers', a point for each system on each set."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tables.page import GAP

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Pairs = Mapping[str, Sequence[tuple[float, float]]]


def draw(meng: Pairs, zhou: Pairs, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 5), layout="constrained")
    panels = [
        ("Meng et al., Table 2: present F1@10", meng),
        ("Zhou et al., Table 2: F1", zhou),
    ]
    for axes, (title, pairs) in zip(figure.subplots(1, 2), panels, strict=True):
        values = [value for points in pairs.values() for point in points for value in point]
        limits = (min(values) - GAP, max(values) + 2 * GAP)
        low, high = ([limit + gap for limit in limits] for gap in (-GAP, GAP))
        axes.fill_between(limits, low, high, color="0.9", label=f"within {GAP}")
        for (label, points), marker in zip(pairs.items(), "osD^vP*X", strict=False):
            axes.scatter(*zip(*points, strict=True), label=label, marker=marker)
        axes.set(title=title, xlabel="Published", ylabel="keygist", xlim=limits, ylim=limits)
        axes.legend(loc="lower right", frameon=False)
    save(figure, path)


def save(figure: "Figure", path: Path) -> None:
    """The same figure gives the same bytes."""
    import matplotlib

    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "keygist"}):
        figure.savefig(path, metadata={"Date": None})
