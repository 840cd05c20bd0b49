/** What the readers of several tools' settings share. Not public API. */
@NullMarked
package dev.driftgate.internal.tools.support;

import org.jspecify.annotations.NullMarked;
