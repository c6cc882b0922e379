/* One step of motion, which a simulation runs many times. */
struct particle {
    float x, y, z;
    float vx, vy, vz;
    float mass, charge;
    int kind, cell;
};

void particles(int n, float dt, struct particle *all) {
    for (int i = 0; i < n; i++) {
        all[i].x += dt * all[i].vx;
        all[i].y += dt * all[i].vy;
        all[i].z += dt * all[i].vz;
    }
}
