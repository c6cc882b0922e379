/* A layer of a neural network: 3 x 3 filters over many channels, a bias and a rectifier. */
#include <math.h>

void conv_layer(int images, int inputs, int outputs, int n, int m,
                const float weights[outputs][inputs][3][3], const float bias[outputs],
                const float in[images][inputs][n + 2][m + 2], float out[images][outputs][n][m]) {
    for (int b = 0; b < images; b++) {
        for (int o = 0; o < outputs; o++) {
            for (int y = 0; y < n; y++) {
                for (int x = 0; x < m; x++) {
                    float sum = bias[o];
                    for (int c = 0; c < inputs; c++) {
                        for (int dy = 0; dy < 3; dy++) {
                            for (int dx = 0; dx < 3; dx++) {
                                sum += weights[o][c][dy][dx] * in[b][c][y + dy][x + dx];
                            }
                        }
                    }
                    out[b][o][y][x] = fmaxf(sum, 0);
                }
            }
        }
    }
}
