/* The lower triangle of C += A A^T. */
void rank_k_update(int n, int m, float C[n][n], const float A[n][m]) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            for (int k = 0; k < m; k++) {
                C[i][j] += A[i][k] * A[j][k];
            }
        }
    }
}
