package dev.driftgate.sql;

/** What calling a built-in function means for the statement that calls it. */
public enum FunctionRole {
  /** The function converts its first argument to another type. */
  CONVERTS,
  /** In a select list, the function can return any number of rows for each input row. */
  GENERATES_ROWS,
  /** The function may change something, so a query that calls it is not harmless. */
  HAS_SIDE_EFFECTS,
  /** The function can give another value each time, as a clock or a random number does. */
  VARIES,
  OTHER
}
