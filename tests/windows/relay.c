/* relay COMMAND: runs the command, and hands it standard input through one of Windows's pipes.
 * Wine's cmd would put a file between two programs, and start the second when the first has ended.
 */
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *pipe = popen(argv[argc - 1], "wb"); // NOLINT(cert-env33-c)
    if (!pipe)
        return 1;
    for (int byte; (byte = getchar()) != EOF; fflush(pipe))
        fputc(byte, pipe);
    return pclose(pipe);
}
