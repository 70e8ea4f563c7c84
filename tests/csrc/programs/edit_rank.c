/* edit_rank QUERIES: ranks the first QUERIES queries with this processor's best kernel.
 *
 * Reads the weights, then the members, then the queries; a set of sequences is its count, its
 * lengths and its symbols. Writes the distances. All of it is in the machine's own bytes. */
#include "edit/edit.h"
#include "testing.h"

static void *read_array(size_t count, size_t size)
{
    void *array = allocate(count, size);
    CHECK(fread(array, size, count, stdin) == count);
    return array;
}

static lk_sequences read_sequences(void)
{
    uint32_t count;
    CHECK(fread(&count, sizeof count, 1, stdin) == 1);
    uint32_t *lengths = read_array(count, sizeof *lengths);
    size_t symbol_count = 0;
    for (size_t i = 0; i < count; i++)
        symbol_count += lengths[i];
    return (lk_sequences){read_array(symbol_count, sizeof(lk_symbol)), lengths, count};
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    size_t query_count = strtoul(argv[1], NULL, 10);
    lk_weights weights;
    CHECK(fread(&weights, sizeof weights, 1, stdin) == 1);
    lk_sequences members = read_sequences();
    lk_sequences queries = read_sequences();
    CHECK(query_count <= queries.count);

    size_t size = lk_bank_size(members, lk_best_isa());
    lk_bank *bank = allocate(size, 1);
    CHECK(lk_bank_init(bank, size, members, weights, lk_best_isa()) == LK_OK);

    float *distances = allocate(members.count, sizeof *distances);
    for (size_t i = 0, start = 0; i < query_count; start += queries.lengths[i++]) {
        lk_sequence query = {queries.symbols + start, queries.lengths[i]};
        CHECK(lk_bank_distances(bank, query, distances) == LK_OK);
        CHECK(fwrite(distances, sizeof *distances, members.count, stdout) == members.count);
    }
}
