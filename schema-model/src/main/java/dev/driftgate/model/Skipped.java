package dev.driftgate.model;

/**
 * A statement that says nothing of the schema, such as an INSERT.
 *
 * @param statement what sort of statement it is; never its text, which may hold data or secrets
 */
public record Skipped(String statement, Location location) {}
