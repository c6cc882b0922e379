/* A part's command line, figures, targets and result files. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "common/measure.h"

#include <map>
#include <string>

/* Whether `name` is in a list with commas. The empty list holds every name. */
bool listed(const std::string &list, const std::string &name);

class results {
  public:
    /* Takes [--cases A,B] [--variants A,B] [--out FOLDER]. Exits with status 3 without a GPU. */
    results(const std::string &part, int argc, char **argv);

    bool wants(const std::string &name) const;
    bool wants(const std::string &name, const std::string &variant) const;
    void time(const std::string &name, const std::string &variant, timing measured);
    void metric(const std::string &name, const std::string &variant, const std::string &metric,
                double value);
    /* NaN if it was not measured. */
    double median_ms(const std::string &name, const std::string &variant) const;

    /* Prints the figure beside its target, and records it. A miss is a finding, not a failure. */
    void at_most(const std::string &name, const std::string &metric, double value, double target);
    void at_least(const std::string &name, const std::string &metric, double value, double target);

    /* Writes PART.csv and PART-metrics.csv, if --out was given. */
    void write() const;
    /* Likewise PART followed by `ending`. */
    void write_file(const std::string &ending, const std::string &rows) const;

  private:
    void target(const std::string &name, const std::string &metric, double value,
                const char *relation, double target, bool met);

    std::string part, card, cases, variants, folder;
    std::string time_rows = "card,case,variant,median_ms,min_ms,max_ms\n";
    std::string metric_rows = "card,case,variant,metric,value\n";
    std::map<std::pair<std::string, std::string>, double> medians;
};

#endif
