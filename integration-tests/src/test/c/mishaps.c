// Loaded with LD_PRELOAD, it lets a test move one process's wall clock, cut its connections to one port, and fill
// one folder's disk. The file that MISHAPS_FILE names holds the three numbers, and may change at any time.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static struct mishaps { int64_t seconds_ahead, cut_port, disk_is_full; } none;
static volatile struct mishaps *now = &none;
static char *disk;

#define REAL(name) static __typeof__(name) *real; if (!real) real = dlsym(RTLD_NEXT, #name)

__attribute__((constructor)) static void begin(void) {
  int file = open(getenv("MISHAPS_FILE"), O_RDONLY);
  now = mmap(NULL, sizeof none, PROT_READ, MAP_SHARED, file, 0);
  close(file);
  disk = strdup(getenv("MISHAPS_DISK"));
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  REAL(clock_gettime);
  int result = real(clock, time);
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) time->tv_sec += now->seconds_ahead;
  return result;
}

int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  struct timespec exact;
  clock_gettime(CLOCK_REALTIME, &exact);
  time->tv_sec = exact.tv_sec;
  time->tv_usec = exact.tv_nsec / 1000;
  return 0;
}

static int is_full(const char *path) { return now->disk_is_full && strncmp(path, disk, strlen(disk)) == 0; }

static int fails(int file) {
  // The port is in the same place in both families of address.
  struct sockaddr_in6 peer;
  socklen_t size = sizeof peer;
  if (now->cut_port && getpeername(file, (struct sockaddr *)&peer, &size) == 0 && ntohs(peer.sin6_port) == now->cut_port)
    return errno = ENETUNREACH;
  if (!now->disk_is_full) return 0;
  char link[40], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  return readlink(link, path, sizeof path - 1) > 0 && is_full(path) ? errno = ENOSPC : 0;
}

ssize_t read(int file, void *bytes, size_t count) {
  REAL(read);
  return now->cut_port && fails(file) == ENETUNREACH ? -1 : real(file, bytes, count);
}

ssize_t write(int file, const void *bytes, size_t count) {
  REAL(write);
  return fails(file) ? -1 : real(file, bytes, count);
}

ssize_t writev(int file, const struct iovec *pieces, int count) {
  REAL(writev);
  return fails(file) ? -1 : real(file, pieces, count);
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
  REAL(pwrite64);
  return fails(file) ? -1 : real(file, bytes, count, offset);
}
