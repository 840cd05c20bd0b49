/** Reads the SQL of notebooks and Python programs, without running any code. */
@NullMarked
package dev.driftgate.internal.notebook;

import org.jspecify.annotations.NullMarked;
