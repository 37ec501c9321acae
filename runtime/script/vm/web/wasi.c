/* wasi-libc's `printf` refers to standard error, for a case that Lua never reaches. With these it imports nothing. */

enum { NOT_SUPPORTED = 58 };

int __imported_wasi_snapshot_preview1_fd_close(int file) { return NOT_SUPPORTED; }
int __imported_wasi_snapshot_preview1_fd_seek(int file, long long offset, int from, int result) {
  return NOT_SUPPORTED;
}
int __imported_wasi_snapshot_preview1_fd_write(int file, int buffers, int count, int result) { return NOT_SUPPORTED; }
