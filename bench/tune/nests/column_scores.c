/* Each column's mean and deviation, and the table in those units, over flat pointers. */
#include <math.h>

void column_scores(int n, int m, const double *table, double *mean, double *deviation,
                   double *scores) {
    for (int j = 0; j < m; j++) {
        double sum = 0, squares = 0;
        for (int i = 0; i < n; i++) {
            sum += table[i * m + j];
            squares += table[i * m + j] * table[i * m + j];
        }
        mean[j] = sum / n;
        deviation[j] = sqrt(squares / n - mean[j] * mean[j] + 1e-9);
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            scores[i * m + j] = (table[i * m + j] - mean[j]) / deviation[j];
        }
    }
}
