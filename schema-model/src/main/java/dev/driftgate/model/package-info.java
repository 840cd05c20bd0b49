/** Immutable values that describe a schema, whatever the platform. */
@NullMarked
package dev.driftgate.model;

import org.jspecify.annotations.NullMarked;
