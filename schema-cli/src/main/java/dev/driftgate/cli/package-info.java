/** The {@code driftgate} command: a thin shell over the public API. */
@NullMarked
package dev.driftgate.cli;

import org.jspecify.annotations.NullMarked;
