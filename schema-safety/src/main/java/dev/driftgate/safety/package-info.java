/** How bad a plan is, and whether a policy allows it. Pure: no I/O and no clock. */
@NullMarked
package dev.driftgate.safety;

import org.jspecify.annotations.NullMarked;
