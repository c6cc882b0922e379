/* A recurrence along each row, forwards and then backwards, as in an implicit solver. */
void row_sweeps(int n, int m, const float source[n][m], float forward[n][m], float back[n][m]) {
    for (int i = 0; i < n; i++) {
        float carried = 0;
        for (int j = 0; j < m; j++) {
            carried = 0.5F * carried + source[i][j];
            forward[i][j] = carried;
        }
        for (int j = m - 1; j >= 0; j--) {
            carried = 0.5F * carried + forward[i][j];
            back[i][j] = carried;
        }
    }
}
