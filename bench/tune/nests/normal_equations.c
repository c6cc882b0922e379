/* y = A^T (A x): one nest, whose two sums go different ways through A. */
void normal_equations(int n, int m, const double A[n][m], const double x[m], double y[m]) {
    double residual[n];
    int i, j;
    for (j = 0; j < m; j++) {
        y[j] = 0;
    }
    for (i = 0; i < n; i++) {
        residual[i] = 0;
        for (j = 0; j < m; j++) {
            residual[i] += A[i][j] * x[j];
        }
        for (j = 0; j < m; j++) {
            y[j] += A[i][j] * residual[i];
        }
    }
}
