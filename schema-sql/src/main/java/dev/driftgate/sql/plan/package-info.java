/** The planning that does not depend on the platform. For dialect authors. */
@NullMarked
package dev.driftgate.sql.plan;

import org.jspecify.annotations.NullMarked;
