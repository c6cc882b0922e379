/* The pull of all bodies on each. */
#include <math.h>

typedef struct {
    float x, y, z, mass;
} body;

void gravity(int n, const body bodies[n], float pull[n][3]) {
    for (int i = 0; i < n; i++) {
        float ax = 0, ay = 0, az = 0;
        for (int j = 0; j < n; j++) {
            float dx = bodies[j].x - bodies[i].x;
            float dy = bodies[j].y - bodies[i].y;
            float dz = bodies[j].z - bodies[i].z;
            float square = dx * dx + dy * dy + dz * dz + 0.01F;
            float strength = bodies[j].mass / (square * sqrtf(square));
            ax += dx * strength;
            ay += dy * strength;
            az += dz * strength;
        }
        pull[i][0] = ax;
        pull[i][1] = ay;
        pull[i][2] = az;
    }
}
