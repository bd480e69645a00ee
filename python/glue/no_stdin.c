/* Debian's libjansson.a is compiled for programs, so its one use of `stdin`, in a function that
 * sinew never calls, cannot be linked into a shared library. The linker's --wrap points it here. */
void *__wrap_stdin;
