/* A 5 x 5 filter over an image. */
void convolution(int n, int m, const float filter[5][5], const float in[n + 4][m + 4],
                 float out[n][m]) {
    for (int y = 0; y < n; y++) {
        for (int x = 0; x < m; x++) {
            float sum = 0;
            for (int dy = 0; dy < 5; dy++) {
                for (int dx = 0; dx < 5; dx++) {
                    sum += filter[dy][dx] * in[y + dy][x + dx];
                }
            }
            out[y][x] = sum;
        }
    }
}
