/** How changes are made: steps in dependency order, and what each one does to data and users. */
@NullMarked
package dev.driftgate.plan;

import org.jspecify.annotations.NullMarked;
