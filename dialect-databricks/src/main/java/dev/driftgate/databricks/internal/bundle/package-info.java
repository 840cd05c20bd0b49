/** Reads a bundle's settings: what it declares, and how its pipelines and jobs run files. */
@NullMarked
package dev.driftgate.databricks.internal.bundle;

import org.jspecify.annotations.NullMarked;
