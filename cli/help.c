/* The help fits a screen of 80 by 24. The man page has the rest. */
#include "cli/help.h"

#include <lcz/lcz.h>

void print_help(void) {
    fputs("Usage: lcz [OPTION]... [FILE]...    Compress numeric data, FILE to FILE.lcz.\n"
          "With no FILE, or with -, filter standard input. unlcz is -d; lczcat is -dc.\n"
          " -d, --decompress  restore            -c, --stdout      to standard output\n"
          " -t, --test        check all bytes    -o, --output=F    to the file F\n"
          " -l, --list        sizes; -v, --json  -f, --force       overwrite, follow links\n"
          " -b, --benchmark   time each level    -k, --keep        keep FILE (default)\n"
          " -r, --recursive   enter directories      --rm          verify, sync, remove it\n"
          " -q, --quiet       no warnings        -S, --suffix=.S   in place of .lcz\n"
          " -v, --verbose     ratio and device   -T, --threads=N   default 0: all cores\n"
          " -1 (--fast) to -9 (--best); default $LCZ_LEVEL or -5  --help  --version\n"
          " --output-dir=DIR           put results there; --verify decodes before writing\n"
          " --device=auto|cpu|gpu[:N]  same bytes on each; default $LCZ_DEVICE, or auto\n"
          " --range=OFFSET:LENGTH      restore only that part; sizes take K, M, G\n"
          " --base=FILE                store only what differs from FILE; unlcz needs it\n"
          " --type=T --row=N --shape=S optional hints: i16, f64be, f32x3,u8; 64x512x512\n"
          " --chunk-size, --memory=N   the unit of seeking, 4K to 2M; a limit on buffers\n"
          " --flush-every=SECONDS      pass a slow stream on; --gpu-decodable omits zstd\n"
          " --recover, --repair -o F   save what a damaged file holds: plain, or as lcz\n"
          " --tar -o F PATH...         make a seekable tar; also --append, --dereference\n"
          " --from-archive -o F IN     the same, from a tar.gz, zip, 7z, cpio...\n"
          " --members [--json] F, --extract [-C DIR] [-c] F [MEMBER]...    list, extract\n"
          " --exclude=PATTERN  --files-from=F  --null  --wildcards  --strip-components=N\n"
          "Exit status: 0 success, 1 error, 2 wrong usage. More in 'man lcz'.\n",
          stdout);
}

void print_version(void) {
    printf("lcz %s\n", lcz_version());
}
