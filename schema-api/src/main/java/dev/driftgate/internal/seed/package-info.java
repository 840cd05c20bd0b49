/** Reads the rows of lookup tables, from CSV files and from a warehouse. */
@NullMarked
package dev.driftgate.internal.seed;

import org.jspecify.annotations.NullMarked;
