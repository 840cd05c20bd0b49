/** What each file of a project is, and how it is read. Not public API. */
@NullMarked
package dev.driftgate.shared.layout;

import org.jspecify.annotations.NullMarked;
