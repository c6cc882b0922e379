/* Each vertex of a mesh follows a blend of two bones. The signs of their indices are ignored. */
#include <stdlib.h>

struct vertex {
    float x, y, z;
    float blend;
    int first, second;
};

struct point {
    float x, y, z;
};

void skinning(int n, const float bones[100][3][4], const struct vertex rest[n],
              struct point posed[n]) {
    for (int i = 0; i < n; i++) {
        int a = abs(rest[i].first), b = abs(rest[i].second);
        float x = rest[i].x, y = rest[i].y, z = rest[i].z;
        float u = rest[i].blend, v = 1 - u;
        posed[i].x =
            u * (bones[a][0][0] * x + bones[a][0][1] * y + bones[a][0][2] * z + bones[a][0][3]) +
            v * (bones[b][0][0] * x + bones[b][0][1] * y + bones[b][0][2] * z + bones[b][0][3]);
        posed[i].y =
            u * (bones[a][1][0] * x + bones[a][1][1] * y + bones[a][1][2] * z + bones[a][1][3]) +
            v * (bones[b][1][0] * x + bones[b][1][1] * y + bones[b][1][2] * z + bones[b][1][3]);
        posed[i].z =
            u * (bones[a][2][0] * x + bones[a][2][1] * y + bones[a][2][2] * z + bones[a][2][3]) +
            v * (bones[b][2][0] * x + bones[b][2][1] * y + bones[b][2][2] * z + bones[b][2][3]);
    }
}
