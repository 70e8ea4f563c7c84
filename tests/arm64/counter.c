/* A plugin for qemu 7.2 that counts the guest's instructions, for a guest with one thread.
 *
 * Whenever the guest calls getppid, the count so far is written over the first eight bytes of the
 * file named by the argument into=PATH, where the guest can read it as it would a clock.
 */
#define _POSIX_C_SOURCE 200809L
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Debian ships no qemu-plugin.h, so these are the few declarations that are needed. */
struct block;
typedef void on_translation(uint64_t id, struct block *block);
typedef void on_syscall(uint64_t id, unsigned cpu, int64_t number);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, on_translation *callback);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, on_syscall *callback);
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *, int op, void *sum, uint64_t amount);
size_t qemu_plugin_tb_n_insns(const struct block *block);
int qemu_plugin_version = 1;

enum { INLINE_ADD = 0, ARM64_GETPPID = 173 };

static uint64_t count;
static int file;

static void count_block(uint64_t id, struct block *block) {
    (void)id;
    size_t length = qemu_plugin_tb_n_insns(block);
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD, &count, length);
}

static void publish(uint64_t id, unsigned cpu, int64_t number) {
    (void)id, (void)cpu;
    if (number == ARM64_GETPPID && pwrite(file, &count, sizeof count, 0) != sizeof count) abort();
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    (void)info;
    if (argc != 1 || strncmp(argv[0], "into=", 5)) return 1;
    file = open(argv[0] + 5, O_WRONLY | O_CREAT | O_TRUNC, 0644);
    qemu_plugin_register_vcpu_tb_trans_cb(id, count_block);
    qemu_plugin_register_vcpu_syscall_cb(id, publish);
    return file < 0;
}
