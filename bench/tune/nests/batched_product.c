/* C = A B^T for each of many small matrices, over flat pointers. */
void batched_product(int batch, int n, int m, int l, const float *A, const float *B, float *C) {
    for (int b = 0; b < batch; b++) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) {
                float sum = 0;
                for (int k = 0; k < l; k++) {
                    sum += A[(b * n + i) * l + k] * B[(b * m + j) * l + k];
                }
                C[(b * n + i) * m + j] = sum;
            }
        }
    }
}
