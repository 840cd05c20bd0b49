/** The format of the baselines that deploys write and comparisons read. Not API. */
@NullMarked
package dev.driftgate.shared.records;

import org.jspecify.annotations.NullMarked;
