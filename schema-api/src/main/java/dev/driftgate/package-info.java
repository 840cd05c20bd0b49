/** The way in: {@code Schemas.compare(project, live).classify(policy).render()}. */
@NullMarked
package dev.driftgate;

import org.jspecify.annotations.NullMarked;
