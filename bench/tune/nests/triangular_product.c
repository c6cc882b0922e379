/* C = L B, where only the lower triangle of L counts. */
void triangular_product(int n, int m, const double L[n][n], const double B[n][m], double C[n][m]) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            C[i][j] = 0;
        }
        for (int k = 0; k <= i; k++) {
            for (int j = 0; j < m; j++) {
                C[i][j] += L[i][k] * B[k][j];
            }
        }
    }
}
