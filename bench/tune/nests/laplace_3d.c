/* A seven-point stencil, over flat pointers. */
void laplace_3d(int n, double rate, const double *in, double *out) {
    for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
            for (int k = 1; k < n - 1; k++) {
                int at = (i * n + j) * n + k;
                double around = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] +
                                in[at + n * n];
                out[at] = in[at] + rate * (around - 6 * in[at]);
            }
        }
    }
}
