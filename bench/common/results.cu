#include "common/results.h"

#include "runtime/output.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

results::results(const std::string &part, int argc, char **argv) : part(part) {
    const std::map<std::string, std::string *> flags = {
        {"--cases", &cases}, {"--variants", &variants}, {"--out", &folder}};
    for (int index = 1; index < argc; index += 2) {
        if (flags.count(argv[index]) == 0 || index + 1 == argc) {
            fprintf(stderr, "usage: %s [--cases A,B] [--variants A,B] [--out FOLDER]\n", argv[0]);
            exit(2);
        }
        *flags.at(argv[index]) = argv[index + 1];
    }
    lw_device_info info;
    lw_error error;
    if (lw_device_choose(LW_DEVICE_GPU, &info, &error) != LW_OK) {
        fprintf(stderr, "%s: %s\n", argv[0], error.message);
        exit(3);
    }
    card = info.name;
    std::replace(card.begin(), card.end(), ',', ' ');
    setvbuf(stdout, nullptr, _IOLBF, 0);
    printf("%s\n%-18s %-30s %12s %12s %12s\n", info.name, "case", "variant", "median ms", "min",
           "max");
}

bool listed(const std::string &list, const std::string &name) {
    return list.empty() || ("," + list + ",").find("," + name + ",") != std::string::npos;
}

bool results::wants(const std::string &name) const {
    return listed(cases, name);
}

bool results::wants(const std::string &name, const std::string &variant) const {
    return wants(name) && listed(variants, variant);
}

static std::string number(double value) {
    char text[32];
    snprintf(text, sizeof text, value == std::floor(value) ? "%.0f" : "%.4f", value);
    return text;
}

void results::time(const std::string &name, const std::string &variant, timing measured) {
    printf("%-18s %-30s %12.4f %12.4f %12.4f\n", name.c_str(), variant.c_str(), measured.median_ms,
           measured.min_ms, measured.max_ms);
    medians[{name, variant}] = measured.median_ms;
    time_rows += card + "," + name + "," + variant + "," + number(measured.median_ms) + "," +
                 number(measured.min_ms) + "," + number(measured.max_ms) + "\n";
}

void results::metric(const std::string &name, const std::string &variant, const std::string &metric,
                     double value) {
    metric_rows += card + "," + name + "," + variant + "," + metric + "," + number(value) + "\n";
}

double results::median_ms(const std::string &name, const std::string &variant) const {
    auto found = medians.find({name, variant});
    return found != medians.end() ? found->second : NAN;
}

void results::target(const std::string &name, const std::string &metric_name, double value,
                     const char *relation, double target, bool met) {
    if (!std::isnan(value)) {
        printf("target: %-18s %-26s %9.2f, %s %g: %s\n", name.c_str(), metric_name.c_str(), value,
               relation, target, met ? "met" : "MISSED");
        metric(name, "lanewise", metric_name, value);
    }
}

void results::at_most(const std::string &name, const std::string &metric, double value,
                      double limit) {
    target(name, metric, value, "at most", limit, value <= limit);
}

void results::at_least(const std::string &name, const std::string &metric, double value,
                       double limit) {
    target(name, metric, value, "at least", limit, value >= limit);
}

void results::write_file(const std::string &ending, const std::string &rows) const {
    if (!folder.empty()) {
        REQUIRE_OK(lw_write_text((folder + "/" + part + ending).c_str(), rows.c_str(), &error));
    }
}

void results::write() const {
    require(!medians.empty(), "no case and variant has the names given");
    write_file(".csv", time_rows);
    write_file("-metrics.csv", metric_rows);
}
