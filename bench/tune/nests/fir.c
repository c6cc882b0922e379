/* A long filter over a signal. */
void fir(int n, int taps, const float *weights, const float *in, float *out) {
    for (int i = 0; i < n; i++) {
        out[i] = 0;
        for (int k = 0; k < taps; k++) {
            out[i] += weights[k] * in[i + k];
        }
    }
}
