#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

static bool before(sn_ranked a, sn_ranked b) {
    return a.key != b.key ? a.key < b.key : a.index < b.index;
}

static void sink(sn_ranked *heap, size_t count, size_t at) {
    sn_ranked item = heap[at];
    for (size_t child = 2 * at + 1; child < count; child = 2 * at + 1) {
        if (child + 1 < count && before(heap[child], heap[child + 1])) child++;
        if (!before(item, heap[child])) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = item;
}

void sn_sort(sn_ranked *items, size_t count) {
    for (size_t i = count / 2; i-- > 0;) sink(items, count, i);
    for (size_t end = count; end-- > 1;) {
        sn_ranked largest = items[0];
        items[0] = items[end];
        items[end] = largest;
        sink(items, end, 0);
    }
}

uint32_t sn_first_id_from(const uint64_t *sorted, uint32_t count, uint64_t id) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sorted[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint64_t sn_key_from_double(double value) {
    uint64_t key = 0;
    if (value > 0) memcpy(&key, &value, sizeof key);
    return key;
}

double sn_key_to_double(uint64_t key) {
    double value;
    memcpy(&value, &key, sizeof value);
    return value;
}
