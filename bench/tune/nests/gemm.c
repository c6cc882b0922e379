/* C = alpha A B + beta C, with the loops in the order that suits a CPU. */
void gemm(int n, int m, int l, float alpha, float beta, float C[n][m], const float A[n][l],
          const float B[l][m]) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            C[i][j] *= beta;
        }
        for (int k = 0; k < l; k++) {
            for (int j = 0; j < m; j++) {
                C[i][j] += alpha * A[i][k] * B[k][j];
            }
        }
    }
}
