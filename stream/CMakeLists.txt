target_sources(lcz_objects PRIVATE
    accelerator.c base.c buffer.c compress.c context.c cpu_count.c decode_batch.c decoder.c
    decompress.c descriptor.c encode_based.c encode_batch.c encoder.c error.c file_writer.c
    forecast.c hints.c input.c ledger.c output.c params.c parser.c pool.c read_ahead.c reader.c
    ring.c slot.c staging.c worker.c writer.c
    recover/assembler.c recover/audit.c recover/backlog.c recover/judge.c recover/original_bytes.c
    recover/look_ahead.c recover/medium.c recover/recover.c recover/repaired_file.c recover/run.c
    recover/structure.c recover/tar_watch.c recover/window.c
    seek/cache.c seek/copy.c seek/directory.c seek/file_view.c seek/locator.c seek/range.c
    seek/records.c seek/seekable.c seek/source.c seek/stock.c)
add_subdirectory(device)
