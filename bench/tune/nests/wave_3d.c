/* One step of sound through rock, by a 25-point stencil. The next field replaces the last. */
void wave_3d(int nz, int ny, int nx, const float speed[nz][ny][nx], const float now[nz][ny][nx],
             float other[nz][ny][nx]) {
    static const float weight[5] = {-205.0F / 72, 8.0F / 5, -1.0F / 5, 8.0F / 315, -1.0F / 560};
    for (int z = 4; z < nz - 4; z++) {
        for (int y = 4; y < ny - 4; y++) {
            for (int x = 4; x < nx - 4; x++) {
                float curvature = 3 * weight[0] * now[z][y][x];
                for (int r = 1; r <= 4; r++) {
                    curvature +=
                        weight[r] * (now[z][y][x - r] + now[z][y][x + r] + now[z][y - r][x] +
                                     now[z][y + r][x] + now[z - r][y][x] + now[z + r][y][x]);
                }
                other[z][y][x] =
                    2 * now[z][y][x] - other[z][y][x] + speed[z][y][x] * speed[z][y][x] * curvature;
            }
        }
    }
}
