#include "io/write/printer.h"

#include "platform/file.h"
#include "platform/locale.h"

enum { BLOCK_BYTES = 1 << 16, FRESH_BYTES = 1 << 21 };

typedef struct printing {
    const writing *to;
    print_job job;
    size_t batch, block_count;
} printing;

void tm_printer_free(printer *own) {
    for (size_t i = 0; i < MAX_POOL_SLOTS; i++)
        tm_bytes_free(&own->blocks[i].bytes);
}

static bool reserve_block(text_block *block, size_t used, size_t more) {
    byte_list *bytes = &block->bytes;
    if (!RESERVE(bytes->allocator, bytes->items, bytes->capacity, used + more + TEXT_LINE_BYTES)) {
        bytes->failed = true;
        block->end = bytes->items;
        return false;
    }
    block->end = bytes->items + used;
    block->limit = bytes->items + bytes->capacity - TEXT_LINE_BYTES;
    return true;
}

void tm_block_grow(text_block *block) {
    reserve_block(block, (size_t)(block->end - block->bytes.items), 0);
}

/* The block is copied meanwhile, as another thread's shares its cache line. */
static void print_block(void *context, size_t number, size_t slot) {
    const printing *all = context;
    const print_job *job = &all->job;
    text_block block = all->to->printer->blocks[slot];
    block.bytes.allocator = all->to->allocator;
    size_t first = number * all->batch;
    size_t count = job->count - first < all->batch ? job->count - first : all->batch;
    locale_t locale = tm_locale_enter();
    if (reserve_block(&block, 0, count * job->item_bytes))
        job->print(job->context, first, first + count, &block);
    tm_locale_leave(locale);
    all->to->printer->blocks[slot] = block;
}

static bool write_block(void *context, size_t number, size_t slot) {
    const printing *all = context;
    const writing *to = all->to;
    const text_block *block = &to->printer->blocks[slot];
    if (block->bytes.failed)
        return fail_memory(to->error);
    size_t *fresh = &to->printer->fresh_bytes;
    *fresh += fwrite(block->bytes.items, 1, (size_t)(block->end - block->bytes.items), to->stream);
    if (*fresh >= FRESH_BYTES) {
        tm_start_writeback(to->stream);
        *fresh = 0;
    }
    double share = (double)number / (double)all->block_count;
    return all->job.from == all->job.to
               ? !writing_has_stopped(to)
               : tm_writing_reports(to, all->job.from + share * (all->job.to - all->job.from));
}

bool tm_print_items(const writing *to, print_job job) {
    printing all = {to, job, .batch = BLOCK_BYTES / job.item_bytes + 1};
    all.block_count = (job.count + all.batch - 1) / all.batch;
    return writing_has_stopped(to) ||
           tm_pool_run_in_order(
               to->pool, (struct ordered_job){print_block, write_block, &all, all.block_count}) ||
           writing_has_stopped(to);
}
