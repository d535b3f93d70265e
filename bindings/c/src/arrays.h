/* Plain memory described as the arrays that the kernels take. */
#ifndef LODUR_ARRAYS_H
#define LODUR_ARRAYS_H

#include <stdint.h>

typedef struct {
    void *data;
    int64_t item_bytes, shape[3], strides[3];
} Array;

static inline Array array_of(const void *data, int64_t item_bytes, int64_t first, int64_t second, int64_t third) {
    int64_t row_bytes = third * item_bytes;
    return (Array){(void *)data, item_bytes, {first, second, third}, {second * row_bytes, row_bytes, item_bytes}};
}

static inline Array strided(Array array, int64_t row_bytes) {
    array.strides[0] = row_bytes;
    return array;
}

#define ROWS(items, count) array_of(items, sizeof *(items), count, 1, 1)
#define TABLE(items, rows, columns) array_of(items, sizeof *(items), rows, columns, 1)
#define ONE(type, value) array_of((type[]){value}, sizeof(type), 1, 1, 1)
/* Records of nothing but numbers, as a table with a row for each. */
#define NUMBERS(records, count) array_of(records, sizeof(double), count, sizeof *(records) / sizeof(double), 1)
/* One number of each record. */
#define COLUMN(records, count, field) strided(ROWS(&(records)->field, count), sizeof *(records))
/* One field of each record, as a table with a row for each. */
#define COLUMNS(records, count, field)                                                                                 \
    strided(TABLE((records)->field, count, sizeof(records)->field / sizeof(double)), sizeof *(records))

#endif
