/* Of each row. */
#include <math.h>

void softmax(int n, int m, const float in[n][m], float out[n][m]) {
    for (int i = 0; i < n; i++) {
        float most = -INFINITY;
        for (int j = 0; j < m; j++) {
            if (in[i][j] > most) {
                most = in[i][j];
            }
        }
        float sum = 0;
        for (int j = 0; j < m; j++) {
            sum += expf(in[i][j] - most);
        }
        for (int j = 0; j < m; j++) {
            out[i][j] = expf(in[i][j] - most) / sum;
        }
    }
}
