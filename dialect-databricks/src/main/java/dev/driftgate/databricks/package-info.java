/** Driftgate for Databricks. Start from {@link dev.driftgate.databricks.Databricks#DIALECT}. */
@NullMarked
package dev.driftgate.databricks;

import org.jspecify.annotations.NullMarked;
