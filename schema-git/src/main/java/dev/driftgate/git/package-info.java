/** A project as it was in Git, to review a pull request against. */
@NullMarked
package dev.driftgate.git;

import org.jspecify.annotations.NullMarked;
