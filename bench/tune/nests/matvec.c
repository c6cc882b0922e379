/* y = A x, over flat pointers. */
void matvec(int n, int m, const float *A, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j < m; j++) {
            sum += A[i * m + j] * x[j];
        }
        y[i] = sum;
    }
}
