/** Manifests, targets and the order of a project's files. Not public API. */
@NullMarked
package dev.driftgate.internal.project;

import org.jspecify.annotations.NullMarked;
