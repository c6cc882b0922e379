/* A team: an aligned power of two of a warp's lanes, or one host thread. Private. */
#ifndef LANEWISE_DEVICE_TEAM_H
#define LANEWISE_DEVICE_TEAM_H

#include <lanewise/core/port.h>

#if defined(__CUDA_ARCH__)
#include <lanewise/device/warp.h>

LW_WARP uint32_t lw_team_mask(uint32_t lanes) {
    return LW_ALL_LANES >> (LW_WARP_LANES - lanes) << (lw_lane() & ~(lanes - 1));
}

template <typename Number> LW_WARP Number lw_team_total(uint32_t lanes, Number value) {
    for (uint32_t distance = lanes / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(lw_team_mask(lanes), value, (int)distance);
    }
    return value;
}

#define LW_TEAM_MEET(lanes) __syncwarp(lw_team_mask(lanes))
#define LW_TEAM_SHARE(lanes, value, lane)                                                          \
    __shfl_sync(lw_team_mask(lanes), value, (int)(lane), (int)(lanes))
#define LW_TEAM_TOTAL(lanes, value) lw_team_total(lanes, value)
#else
#define LW_TEAM_MEET(lanes) ((void)(lanes))
#define LW_TEAM_SHARE(lanes, value, lane) ((void)(lanes), (void)(lane), (value))
#define LW_TEAM_TOTAL(lanes, value) ((void)(lanes), (value))
#endif

LW_CORE void lw_team_meet(uint32_t lanes) {
    LW_TEAM_MEET(lanes);
}

LW_CORE uint32_t lw_team_share(uint32_t lanes, uint32_t value, uint32_t lane) {
    return LW_TEAM_SHARE(lanes, value, lane);
}

LW_CORE float lw_team_sum(uint32_t lanes, float value) {
    return LW_TEAM_TOTAL(lanes, value);
}

LW_CORE uint32_t lw_team_count(uint32_t lanes, uint32_t value) {
    return LW_TEAM_TOTAL(lanes, value);
}

#endif
