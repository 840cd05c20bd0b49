/** Driftgate for Snowflake. Start from {@link dev.driftgate.snowflake.Snowflake#DIALECT}. */
@NullMarked
package dev.driftgate.snowflake;

import org.jspecify.annotations.NullMarked;
