/** Finds a manifest under which a folder reads. Not public API. */
@NullMarked
package dev.driftgate.internal.init;

import org.jspecify.annotations.NullMarked;
