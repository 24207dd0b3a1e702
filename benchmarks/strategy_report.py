"""The tables and the plot of strategies.py."""

from statistics import geometric_mean

HELD_OUT = "xtea"
# Okabe and Ito's colours, and a line style of its own for each.
STYLES = {
    "default": ("#0072B2", "-"),
    "gmu1": ("#D55E00", "--"),
    "gmu1-seeds": ("#E69F00", (0, (1, 1))),
    "random": ("#009E73", "-."),
    "exhaustive": ("#555555", (0, (5, 3))),
    "Optuna TPE": ("#CC79A7", (0, (3, 1, 1, 1, 1, 1))),
}


def best_by(curve, seconds):
    return max((score for end, score, *_ in curve if end <= seconds), default=0)


def time_to(curve, wanted):
    return next((end for end, score, *_ in curve if score >= wanted), None)


def plain_score(curves):
    """That of `athena run`, whose seed is 1."""
    return curves["gmu1"]["1"][0][1]


def ratios(curves):
    """For each figure, its value with each search seed."""
    found = {}
    for seed, rival in curves["gmu1"].items():
        total = rival[-1][0]
        final, ours = best_by(rival, total), curves["default"][seed]
        reached = time_to(ours, final)
        figures = {
            "gmu1's CPU seconds": total,
            # A search that never gets there counts as taking all the time, and is reported too.
            "time to match gmu1 ÷ its time": (reached or total) / total,
            "÷ its time to its best": (reached or total) / time_to(rival, final),
            "default ÷ plain run": best_by(ours, total) / plain_score(curves),
        }
        for name in (name for name in curves if name != "default" and seed in curves[name]):
            figures[f"÷ {name}"] = best_by(ours, total) / best_by(curves[name][seed], total)
        for name, value in figures.items():
            found.setdefault(name, []).append(value)
        found.setdefault("misses", []).append(reached is None)
    return found


def print_tables(all_curves):
    if not all("default" in curves for curves in all_curves.values()):
        return
    by_pair = {pair: ratios(curves) for pair, curves in all_curves.items()}
    groups = {f"{core}, {family}": [by_pair[core, family]] for core, family in by_pair}
    groups["held out"] = [found for (core, _), found in by_pair.items() if core == HELD_OUT]
    groups["all"] = list(by_pair.values())
    names = [name for name in groups["all"][0] if name != "misses"]
    print("| |", " | ".join([*names, "never matched"]), "|")
    print("|---|" + "--:|" * (len(names) + 1))
    for label, members in filter(lambda group: group[1], groups.items()):
        values = {name: [v for found in members for v in found.get(name, ())] for name in names}
        cells = [f"{geometric_mean(each):.3f}" if each else "" for each in values.values()]
        cells[0] = f"{float(cells[0]):.0f}"
        misses = [miss for found in members for miss in found["misses"]]
        print("|", " | ".join([label, *cells, f"{sum(misses)} of {len(misses)}"]), "|")


def plot(all_curves, path):
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot

    pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "athena", "font.size": 9}
    cores, families = (list(dict.fromkeys(names)) for names in zip(*all_curves, strict=True))
    size = (3.4 * len(cores), 2.7 * len(families) + 0.5)
    figure, panels = pyplot.subplots(
        len(families), len(cores), figsize=size, squeeze=False, layout="constrained"
    )
    for (core, family), curves in all_curves.items():
        panel = panels[families.index(family), cores.index(core)]
        limit = min(curve[-1][0] for curve in curves["gmu1"].values())
        for name, by_seed in curves.items():
            start = max(curve[0][0] for curve in by_seed.values())
            ends = {end for curve in by_seed.values() for end, *_ in curve if start < end < limit}
            times = sorted({start, *ends, limit})
            means = [geometric_mean(best_by(c, t) for c in by_seed.values()) for t in times]
            gains = [100 * (mean / plain_score(curves) - 1) for mean in means]
            colour, line = STYLES[name]
            width = 2 if name == "default" else 1.3
            panel.step(times, gains, where="post", color=colour, ls=line, lw=width, label=name)
        panel.set_title(f"{core} on {family}" + " (held out)" * (core == HELD_OUT))
        panel.set(xlim=(0, limit), xlabel="CPU seconds")
        panel.grid(alpha=0.25)
    for panel in panels[:, 0]:
        panel.set_ylabel("best throughput per area,\n% over a plain run")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    figure.savefig(path, metadata={"Date": None})
    figure.savefig(path.with_suffix(".png"), dpi=110)
