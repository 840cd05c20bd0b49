/** The interpreter: applies DDL statements to a catalog, and freezes it into a model. */
@NullMarked
package dev.driftgate.sql.read;

import org.jspecify.annotations.NullMarked;
