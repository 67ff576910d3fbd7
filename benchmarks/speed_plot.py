"""The README's plot: accuracy against speed."""

from pathlib import Path

from tables.plot import save

_SHOWN = {
    "keygist": "tab:red",
    "CopyRNN": "tab:blue",
    "MLM-CRF": "tab:blue",
    "Maui": "tab:blue",
    "KEA": "tab:blue",
    "Tf-Idf": "tab:blue",
    "YAKE": "0.3",
    "KeyBERT": "0.3",
    "KeyBERT, noun phrases": "0.3",
}
_LEGEND = {"tab:red": "the default model", "tab:blue": "other bundled models", "0.3": "other tools"}


def draw(results: dict[str, dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes, legend = figure.subplots(), dict(_LEGEND)
    for system in [system for system in _SHOWN if system in results]:
        point, colour = (results[system]["rate"], results[system]["present_f1@5"]), _SHOWN[system]
        axes.scatter(*point, color=colour, label=legend.pop(colour, None))
        axes.annotate(system, point, (0, 6), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Documents a second on one core", ylabel="Present F1@5")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.12)
    axes.set_ylim(0, 1.15 * max(got["present_f1@5"] for got in results.values()))
    axes.legend(loc="upper left", frameon=False)
    save(figure, path)
