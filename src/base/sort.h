/* Sorting that gives one order everywhere and never allocates; qsort promises neither. */
#ifndef SN_BASE_SORT_H
#define SN_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct sn_ranked {
    uint64_t key;
    uint32_t index;
} sn_ranked;

/* By key, then by index. */
void sn_sort(sn_ranked *items, size_t count);

/* The position of the first id that is not below `id`, or `count`. */
uint32_t sn_first_id_from(const uint64_t *sorted, uint32_t count, uint64_t id);

/* Keys that sort as the non-negative numbers they are made from. */
uint64_t sn_key_from_double(double value);
double sn_key_to_double(uint64_t key);

#endif
