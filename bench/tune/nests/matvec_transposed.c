/* y = A^T x. */
void matvec_transposed(int n, int m, const float A[n][m], const float x[n], float y[m]) {
    for (int j = 0; j < m; j++) {
        y[j] = 0;
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            y[j] += A[i][j] * x[i];
        }
    }
}
