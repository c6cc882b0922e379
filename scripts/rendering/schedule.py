"""The scheduler's tables."""

from collections.abc import Callable

from rendering.results import NOT_RECORDED, Results, figure_beside, results_of, table

APPS = ["spmm", "pagerank", "triangles"]
POLICIES = ["lanewise", "grouped", "locality", "balance", "round_robin"]
HEADLINE = {
    "spmm_large_mesh_shuffled": "Sparse × dense, a shuffled mesh",
    "spmm_large_communities_512_shuffled": "The same, shuffled communities",
    "pagerank_large_mesh_shuffled": "A PageRank step, the mesh",
    "skewed": "A few huge tasks that come late",
}


def cases(results: Results, is_large: bool) -> list[str]:
    found = [case for case, variant in results.medians if variant == "lanewise"]
    own = [case for case in found if ("_large_" in case) == is_large and case != "skewed"]
    return sorted(own, key=lambda case: APPS.index(case.split("_")[0]))


def target_table(results: Results) -> str:
    def row(title: str, found: float, limit: float, is_most: bool = True) -> list[str]:
        is_met = found <= limit if is_most else found >= limit
        target = f"{'at most' if is_most else 'at least'} {limit}"
        shown = figure_beside(found, limit)
        return [title, target, shown if is_met else f"**{shown}, missed**"]

    def worst(metric: str, among: list[str], pick: Callable[..., str]) -> tuple[str, float]:
        own = [case for case in among if (case, "lanewise", metric) in results.metrics]
        case = pick(own, key=lambda one: results.metric(one, metric))
        return case, results.metric(case, metric)

    rows = [
        row(
            f"`{app}`: time over the better of `locality` and `balance`",
            results.metric(f"{app}_large", "times_locality_or_balance"),
            0.84,
        )
        for app in APPS
    ]
    for is_large in (True, False):
        case, ratio = worst("times_grouped", cases(results, is_large), max)
        kind = "large" if is_large else "real"
        rows.append(
            row(f"Time over `grouped`'s, at worst on a {kind} input: `{case}`", ratio, 1.05)
        )
    rows.append(row("The same on `skewed`", results.metric("skewed", "times_grouped"), 0.84))
    case, ratio = worst("speed_over_cusparse", cases(results, True), min)
    rows.append(row(f"Speed over cuSPARSE's, at worst: `{case}`", ratio, 1.3, is_most=False))
    return table(["", "Target", "Measured"], rows)


def time_table(results: Results, chosen: list[str], variants: list[str]) -> str:
    rows = [[f"`{case}`", *results.times(case, *variants)] for case in chosen]
    return table(["ms", *(f"`{variant}`" for variant in variants)], rows)


def cache_table(results: Results) -> str:
    def cell(case: str, variant: str, *metrics: str) -> str:
        found = [results.metrics.get((case, variant, metric)) for metric in metrics]
        return " / ".join(f"{value:,.0f}" for value in found if value is not None)

    shown = POLICIES[:4]
    rows = [
        [
            f"`{case}`",
            *(cell(case, policy, "l1_hit_percent", "l2_hit_percent") for policy in shown),
            cell(case, "lanewise", "planning_ms"),
            cell(case, "lanewise", "payoff_launches") or "none",
        ]
        for case in cases(results, True)
        if case.endswith("_shuffled")
    ]
    header = ["L1 / L2 hits, %", *(f"`{policy}`" for policy in shown)]
    return table([*header, "Planning, ms", "Launches that repay it"], rows)


def profile_table(results: Results) -> str:
    def cell(case: str, metric: str, unit: float = 1) -> str:
        found = [results.metrics.get((case, policy, metric)) for policy in ("lanewise", "locality")]
        return " / ".join(f"{value / unit:,.0f}" for value in found if value is not None)

    shares = {
        "busy_percent": "Busy, %",
        "issue_percent": "Issue, %",
        "l1_pipe_percent": "L1 pipe, %",
        "memory_percent": "Memory, %",
    }
    rows = [
        [
            f"`{case}`",
            *(cell(case, share) for share in shares),
            cell(case, "memory_bytes_read", 1e6),
        ]
        for case in cases(results, True)
        if case.endswith("_shuffled")
    ]
    return table(["`lanewise` / `locality`", *shares.values(), "Read, MB"], rows)


def headline(results: Results) -> str:
    header = ["ms", f"Lanewise, {results.card}", "Load balance alone", "cuSPARSE"]
    variants = ["lanewise", "balance", "cusparse"]
    return table(
        header, [[text, *results.times(case, *variants)] for case, text in HEADLINE.items()]
    )


def blocks() -> dict[str, str]:
    results = results_of("schedule")
    products = [case for case in cases(results, False) if case.startswith("spmm")]
    makers: dict[str, Callable[[], str]] = {
        "schedule_targets": lambda: f"{results.measured_on()}\n{target_table(results)}",
        "schedule_large": lambda: time_table(
            results,
            [*cases(results, True), "skewed"],
            [*POLICIES, "cusparse", "cusparse_reordered"],
        ),
        "schedule_caches": lambda: cache_table(results),
        "schedule_profile": lambda: profile_table(results),
        "schedule_real": lambda: time_table(
            results, products, [*POLICIES[:4], "lanewise_metis", "cusparse"]
        ),
        "schedule_headline": lambda: headline(results),
    }
    return {name: make() if results.card else NOT_RECORDED for name, make in makers.items()}
