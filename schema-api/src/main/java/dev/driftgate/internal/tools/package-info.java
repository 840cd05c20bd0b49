/** The settings of other tools that a project may hold. Not public API. */
@NullMarked
package dev.driftgate.internal.tools;

import org.jspecify.annotations.NullMarked;
