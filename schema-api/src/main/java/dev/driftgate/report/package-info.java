/** Reviews written out for people and for programs. */
@NullMarked
package dev.driftgate.report;

import org.jspecify.annotations.NullMarked;
