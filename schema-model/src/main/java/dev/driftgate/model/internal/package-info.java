/** Helpers that Driftgate's modules share. Not API: they change without notice. */
@NullMarked
package dev.driftgate.model.internal;

import org.jspecify.annotations.NullMarked;
