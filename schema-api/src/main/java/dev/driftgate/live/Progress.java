package dev.driftgate.live;

/**
 * How far a read of a warehouse, or work on files, has come.
 *
 * @param stage what is being read, such as {@code tables} or {@code files read}
 * @param done how many of the stage's {@code total} parts are read
 * @param queries how many queries the whole read has sent, retries included; 0 for files
 */
public record Progress(String stage, int done, int total, int queries) {}
