/* Yee's leapfrog steps of three fields in a metal box. Stable while courant^2 < 1/2. */
void maxwell_2d(int steps, int n, int m, double courant, double ez[n + 1][m + 1], double hx[n][m],
                double hy[n][m]) {
    for (int t = 0; t < steps; t++) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) {
                hx[i][j] -= courant * (ez[i][j + 1] - ez[i][j]);
                hy[i][j] += courant * (ez[i + 1][j] - ez[i][j]);
            }
        }
        for (int i = 1; i < n; i++) {
            for (int j = 1; j < m; j++) {
                ez[i][j] += courant * (hy[i][j] - hy[i - 1][j] - hx[i][j] + hx[i][j - 1]);
            }
        }
    }
}
