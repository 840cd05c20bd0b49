package dev.driftgate.internal.template;

/** Which markers a text has. */
public enum Syntax {
  /** A SQL file: every marker. */
  FILE,
  /** A file of a tool that runs Jinja, and nothing else, over it. */
  JINJA,
  /** A statement in a notebook's cell: every marker, and each must have a value. */
  CELL,
  /** A program's string, whose braces the program has dealt with. */
  STRING
}
