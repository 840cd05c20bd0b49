/** Finds the template markers in SQL files and fills them in. Not public API. */
@NullMarked
package dev.driftgate.internal.template;

import org.jspecify.annotations.NullMarked;
