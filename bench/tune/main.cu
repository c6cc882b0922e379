/* The tuner's benchmark; docs/tune-performance.md gives the method. compile_nests.py
   links it with the nests. */
#include "common/results.h"
#include "tune/workload.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <future>

/* Every candidate is timed briefly, and so many of a kernel's fastest again in full. */
static constexpr size_t BRIEF_RUNS = 3;
static constexpr size_t FINALISTS = 5;
/* The serial C runs for so many nests ahead, on other cores. */
static constexpr size_t SERIAL_AHEAD = 6;

template <typename Entry> static std::vector<Entry> &all() {
    static std::vector<Entry> entries;
    return entries;
}

bool enrol(const tune_nest &nest) {
    all<tune_nest>().push_back(nest);
    return true;
}

bool enrol(const tune_launcher &launcher) {
    all<tune_launcher>().push_back(launcher);
    return true;
}

bool enrol(const tune_candidate &candidate) {
    all<tune_candidate>().push_back(candidate);
    return true;
}

struct sweep {
    workload &work;
    std::string &rows;
    size_t count = 0;
};

/* A kernel's time does not depend on how the others are mapped, so each is varied alone. */
static const tune_candidate *fastest(sweep &job, const tune_launcher &launcher,
                                     const std::vector<const tune_candidate *> &rivals) {
    std::vector<std::pair<double, const tune_candidate *>> times;
    for (const tune_candidate *rival : rivals) {
        rival->install();
        times.push_back({job.work.measure(launcher, rival->options, BRIEF_RUNS).median_ms, rival});
        job.rows += std::string(rival->nest) + "," + launcher.name + "," +
                    std::to_string(rival->kernel + 1) + "," + rival->options + "," +
                    std::to_string(rival->predicted_ms) + "," + std::to_string(times.back().first) +
                    "\n";
        job.count++;
    }
    std::sort(times.begin(), times.end());
    times.resize(std::min(times.size(), FINALISTS));
    for (auto &finalist : times) {
        finalist.second->install();
        finalist.first = job.work.measure(launcher, finalist.second->options, USUAL_RUNS).median_ms;
    }
    return std::min_element(times.begin(), times.end())->second;
}

static timing best_under(sweep &job, const tune_launcher &launcher) {
    std::map<int, std::vector<const tune_candidate *>> kernels;
    std::vector<const tune_candidate *> chosen, winners;
    for (const tune_candidate &candidate : all<tune_candidate>()) {
        if (strcmp(candidate.nest, launcher.nest) == 0 &&
            strcmp(candidate.launcher, launcher.name) == 0) {
            kernels[candidate.kernel].push_back(&candidate);
            chosen.insert(chosen.end(), candidate.is_chosen, &candidate);
        }
    }
    auto install = [](const tune_candidate *candidate) { candidate->install(); };
    for (const auto &kernel : kernels) {
        std::for_each(chosen.begin(), chosen.end(), install);
        winners.push_back(fastest(job, launcher, kernel.second));
    }
    std::for_each(winners.begin(), winners.end(), install);
    return job.work.measure(launcher, "with its fastest kernels", USUAL_RUNS);
}

static void bench_nest(results &report, const tune_nest &nest, const serial_run &serial,
                       std::string &rows) {
    workload work(nest, serial);
    sweep job = {work, rows};
    timing best = {INFINITY, INFINITY, INFINITY};
    for (const tune_launcher &launcher : all<tune_launcher>()) {
        bool is_exchangeable = strncmp(launcher.name, "layouts", strlen("layouts")) == 0;
        if (strcmp(launcher.nest, nest.name) != 0 ||
            !report.wants(nest.name, is_exchangeable ? "best" : launcher.name)) {
            continue;
        }
        /* Flags lead the search to other candidates, so a variant may be the best too. */
        timing own =
            is_exchangeable ? best_under(job, launcher) : work.measure(launcher, "", USUAL_RUNS);
        best = own.median_ms < best.median_ms ? own : best;
        if (!is_exchangeable) {
            report.time(nest.name, launcher.name, own);
            report.metric(nest.name, launcher.name, "predicted_ms", launcher.predicted_ms);
        }
    }
    if (job.count > 0) {
        report.time(nest.name, "best", best);
        report.metric(nest.name, "best", "candidates", (double)job.count);
    }
    report.metric(nest.name, "lanewise", "held_out", nest.is_held_out);
    report.at_most(nest.name, "tuning_ms", nest.tuning_ms, 2000);
}

static void judge(results &report, const std::string &name, const std::vector<tune_nest> &nests) {
    auto mean = [&](auto value) {
        double sum = 0;
        for (const tune_nest &nest : nests) {
            sum += value(nest.name);
        }
        return sum / (double)nests.size();
    };
    auto ratio = [&](const char *slower, const char *faster) {
        return std::exp(mean([&](const char *nest) {
            return std::log(report.median_ms(nest, slower) / report.median_ms(nest, faster));
        }));
    };
    report.at_least(name, "percent_within_10_percent", mean([&](const char *nest) {
                        double own =
                            report.median_ms(nest, "lanewise") / report.median_ms(nest, "best");
                        return std::isnan(own) ? own : 100 * (own <= 1.1);
                    }),
                    80);
    report.at_most(name, "times_best", ratio("lanewise", "best"), 1.05);
    report.at_least(name, "times_naive", ratio("naive", "lanewise"), 3);
    report.at_least(name, "times_conventional", ratio("conventional", "lanewise"), 1.3);
}

int main(int argc, char **argv) {
    results report("tune", argc, argv);
    std::vector<tune_nest> nests, sets[2];
    std::copy_if(all<tune_nest>().begin(), all<tune_nest>().end(), std::back_inserter(nests),
                 [&](const tune_nest &nest) { return report.wants(nest.name); });
    std::vector<std::future<serial_run>> serial;
    std::string rows = "case,layouts,kernel,options,predicted_ms,measured_ms\n";
    for (size_t index = 0; index < nests.size(); index++) {
        while (serial.size() < std::min(nests.size(), index + SERIAL_AHEAD)) {
            serial.push_back(std::async(std::launch::async, run_serially, nests[serial.size()]));
        }
        bench_nest(report, nests[index], serial[index].get(), rows);
        sets[nests[index].is_held_out].push_back(nests[index]);
    }
    judge(report, "fitted", sets[0]);
    judge(report, "held_out", sets[1]);
    judge(report, "all", nests);
    report.write();
    report.write_file("-candidates.csv", rows);
    return 0;
}
