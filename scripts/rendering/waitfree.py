"""The wait-free objects' table."""

from rendering.results import figure, results_of, table

METRICS = {
    "calls_per_us": "Calls a µs",
    "worst_cycles": "Worst cycles",
    "worst_steps": "Worst accesses",
}


def blocks() -> dict[str, str]:
    results = results_of("waitfree")
    rows = [
        [f"`{case}`, `{variant}`", *(figure(results.metrics[case, variant, m]) for m in METRICS)]
        for case, variant in results.medians
    ]
    about = f"{results.measured_on()}\n" if rows else ""
    return {"waitfree": about + table(["Case and variant", *METRICS.values()], rows)}
