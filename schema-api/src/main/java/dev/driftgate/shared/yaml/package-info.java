/** YAML values that know their place in a file. Not public API. */
@NullMarked
package dev.driftgate.shared.yaml;

import org.jspecify.annotations.NullMarked;
